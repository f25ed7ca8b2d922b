#include "cpf/check.h"

#include "common/base/log.h"
#include "common/containers/text_pool.h"
#include "common/text/csv.h"
#include "cpf/files.h"

/* Past this many questions, unpacking the whole file once costs less than reading blocks for each. */
#define MOST_QUESTIONS_FROM_DISK 2000

/* Questions wait until the input pauses, and are then answered together. */
struct question {
    bool valid, found;
    uint32_t base;
    uint64_t layers; /* a bit for each layer to look in */
};

struct check {
    struct cpf_file file;
    struct cpf_set unpacked;
    bool is_unpacked, warned_of_dose;
    uint64_t asked;
    struct text_pool typed;
    ARRAY(struct question) questions;
    u32_array bases;
    ARRAY(bool) found;
    struct buffer out;
    FILE *stream;
};

static uint64_t layers_of(struct check *check, const char *dose)
{
    if (!*dose)
        return UINT64_MAX;
    const struct cpf_layer *layer = cpf_set_find_layer(&check->file.about, dose);
    if (layer)
        return (uint64_t)1 << (layer - check->file.about.layers);
    if (!check->warned_of_dose)
        log_warning("nobody in %s has dose \"%s\"; `doppel cpf info` lists its doses", check->file.path,
                    dose);
    check->warned_of_dose = true;
    return 0;
}

static int take_question(void *context, const struct list_entry *entry, struct error *error)
{
    (void)error;
    struct check *check = context;
    bool valid = entry->reading == CPF_VALID;
    text_pool_add(&check->typed, entry->text, strlen(entry->text));
    array_push(&check->questions, (struct question){.valid = valid,
                                                    .base = entry->base,
                                                    .layers = valid ? layers_of(check, entry->dose) : 0});
    return 0;
}

static int ask_layer(struct check *check, uint32_t layer, struct error *error)
{
    struct question *questions = check->questions.items;
    check->bases.count = 0;
    for (size_t i = 0; i < check->questions.count; i++)
        if (questions[i].layers >> layer & 1)
            array_push(&check->bases, questions[i].base);
    bool *found = array_reserve(&check->found, check->bases.count);
    if (check->is_unpacked)
        cpf_set_has(&check->unpacked, &check->unpacked.layers[layer], check->bases.items, check->bases.count,
                    found);
    for (size_t i = 0; !check->is_unpacked && i < check->bases.count; i++)
        if (cpf_file_has(&check->file, &check->file.about.layers[layer], check->bases.items[i], &found[i],
                         error))
            return -1;
    for (size_t i = 0; i < check->questions.count; i++)
        if (questions[i].layers >> layer & 1)
            questions[i].found |= *found++;
    return 0;
}

static void append_answer(struct check *check, uint32_t number)
{
    const struct question *question = &check->questions.items[number];
    const char *typed = text_pool_get(&check->typed, number);
    char shown[256];
    csv_append_inert_cell(&check->out, question->valid ? typed : text_printable(typed, shown, sizeof shown));
    buffer_append_text(&check->out, !question->valid                       ? ",invalid\n"
                                    : !question->found                     ? ",absent\n"
                                    : cpf_set_is_exact(&check->file.about) ? ",present\n"
                                                                           : ",maybe\n");
}

static int answer_questions(void *context, struct error *error)
{
    struct check *check = context;
    check->asked += check->questions.count;
    if (!check->is_unpacked && check->asked > MOST_QUESTIONS_FROM_DISK) {
        if (cpf_file_load(&check->file, &check->unpacked, error))
            return -1;
        check->is_unpacked = true;
    }
    for (uint32_t layer = 0; layer < check->file.about.layer_count; layer++)
        if (ask_layer(check, layer, error))
            return -1;
    for (uint32_t i = 0; i < check->questions.count; i++)
        append_answer(check, i);
    check->questions.count = 0;
    text_pool_clear(&check->typed);
    return list_print_answers(&check->out, check->stream, error);
}

int cpf_check(const char *path, const struct text_list *operands, const struct list_settings *settings,
              FILE *out, struct error *error)
{
    struct check check = {.stream = out};
    buffer_append_text(&check.out, "cpf,status\n");
    bool failed = cpf_file_open_for(&check.file, path, settings->dose, error);
    struct list_visitor visitor = {take_question, answer_questions, &check, check.file.about.by_dose};
    failed = failed || list_walk_operands(operands, settings, &visitor, error);
    cpf_file_close(&check.file);
    cpf_set_free(&check.unpacked);
    text_pool_free(&check.typed);
    array_free(&check.questions);
    array_free(&check.bases);
    array_free(&check.found);
    buffer_free(&check.out);
    return failed ? -1 : 0;
}
