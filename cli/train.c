#include "cli/commands.h"
#include "cli/subject.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "matching/model/json.h"
#include "query/reviewer.h"
#include "query/stored_model.h"

struct settings {
    struct subject_flags subject;
    char *out;
};

static int write_model(const struct subject *subject, const void *stream, struct error *error)
{
    struct model model;
    struct buffer json = {0};
    model_open(&model, &subject->state->schema);
    int result = reviewer_read_model(subject->store, subject->state, subject->snapshot, &model, error);
    if (!result) {
        stored_model_tell_conversion(&model);
        model_write(&model, &json);
        fputs(buffer_text(&json), *(FILE *const *)stream);
        if (model.correction.answers)
            log_info("the model was learnt from %s records and %s answers", text_grouped(model.records).text,
                     text_grouped(model.correction.answers).text);
        else
            log_info("the model was learnt from %s records", text_grouped(model.records).text);
        if (model.rounds)
            log_info("learning stopped after %u rounds, at a likelihood of %.2f bits for each candidate",
                     model.rounds, model.likelihood);
    }
    buffer_free(&json);
    model_close(&model);
    return result;
}

static int train(void *flags, const struct text_list *inputs, struct error *error)
{
    const struct settings *settings = flags;
    for (size_t i = 0; i < inputs->count; i++)
        if (file_is_same(settings->out, inputs->items[i]))
            return error_set(error, STATUS_USAGE,
                             "the model would overwrite the input %s; choose another --out",
                             inputs->items[i]);
    struct new_file file;
    if (new_file_open(&file, settings->out, 0666, error))
        return -1;
    if (!subject_visit(&settings->subject, inputs->items, inputs->count, write_model, &file.stream, error))
        return new_file_commit(&file, error);
    new_file_discard(&file);
    return -1;
}

static const struct option options[] = {
    {"out", OPTION_TEXT, offsetof(struct settings, out), "model.json", .value_name = "FILE",
     .help = "where the model goes"},
    SUBJECT_FLAGS,
    {0},
};

const struct command train_command = {
    .name = "train",
    .summary = "learn match weights from unlabelled records, and save them",
    .operands = "[INPUT...]",
    .description =
        "Learns from the INPUT files as doppel run does, or takes the model of a stored state, with what\n"
        "the answers of doppel review teach. The model is\n"
        "JSON, and holds no record's values. doppel run --model scores with it from the first record on.",
    .examples = "doppel train people.csv --out model.json\n"
                "doppel train --state registry",
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = train,
};
