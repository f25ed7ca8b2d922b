#include "bolts/score/memory.h"

#include "common/base/file.h"
#include "matching/matcher/widen.h"
#include "matching/model/json.h"
#include "redis/decisions.h"
#include "redis/rows.h"

#define PAIRS_PER_COMMAND 1024

/* The overrides were tried on this schema when the bolt opened. */
static void adjust(struct profile *profile, const void *overrides)
{
    struct error ignored;
    (void)overrides_apply(overrides, profile, &ignored);
}

static int read_model(struct model *model, const struct buffer *text, const struct score_settings *settings,
                      struct error *error)
{
    const struct schema *schema = model->profile.schema;
    model_close(model);
    model_open(model, schema);
    return model_read(model, text, adjust, &settings->overrides, error);
}

/* A state that has records must have begun with this very model. */
static int adopt_given_model(struct model *model, const struct score_settings *settings, bool has_stored,
                             bool has_records, struct error *error)
{
    struct buffer text = {0}, stored = {0}, given = {0};
    if (has_stored)
        model_write(model, &stored);
    int result = file_read(settings->model, MODEL_MOST_BYTES, &text, error);
    if (!result && read_model(model, &text, settings, error))
        result = error_wrap(error, "model %s", settings->model);
    model->fixed = true;
    if (!result)
        model_write(model, &given);
    if (!result && has_records && strcmp(buffer_text(&stored), buffer_text(&given)))
        result = error_set(
            error, STATUS_USAGE,
            "the state was not begun with the model in %s; leave out --model, or use another --state",
            settings->model);
    buffer_free(&text);
    buffer_free(&stored);
    buffer_free(&given);
    return result;
}

/* A model carries the lists that it was learnt with, since its records were read by them. */
static int require_same_words(struct words *words, const char *folder, struct error *error)
{
    struct words given;
    words_open(&given);
    int result = score_read_word_lists(&given, folder, error);
    for (enum word_list list = 0; list < WORD_LIST_COUNT && !result; list++)
        if (strcmp(buffer_text(&given.added[list]), buffer_text(&words->added[list])))
            result = error_set(error, STATUS_USAGE,
                               "%s/%s.txt is not the list that the model was learnt with; leave out --words, "
                               "or run doppel rebuild --words",
                               folder, word_list_name(list));
    words_close(&given);
    return result;
}

static int keep_pair(void *matcher, const struct match *pair, struct error *error)
{
    (void)error;
    if (matcher_owns(matcher, pair->earlier))
        matcher_keep(matcher, *pair);
    return 0;
}

static int keep_candidate(void *matcher, const struct match *pair, struct error *error)
{
    return keep_pair(matcher, &(struct match){pair->earlier, pair->later, 0, .kind = MATCH_NONE}, error);
}

/* State 1 lists only unjudged candidates here, and its links elsewhere. */
static int restore_pairs(struct score_memory *memory, const struct bolt_context *context, bool is_of_state_1,
                         struct error *error)
{
    struct matcher *matcher = &memory->matcher;
    bool are_judged = matcher->has_model && !is_of_state_1;
    uint32_t records = context->stored_records;
    if (rows_each_match(context->store, KEY_CANDIDATES, records, are_judged ? keep_pair : keep_candidate,
                        matcher, error) ||
        (is_of_state_1 &&
         (rows_each_match(context->store, KEY_PAIRS, records, keep_pair, matcher, error) ||
          rows_each_match(context->store, KEY_REJECTED_LINKS, records, keep_pair, matcher, error))))
        return -1;
    memory->stored_pairs = matcher->kept.edges.count;
    if (is_of_state_1 && !matcher->model.fixed)
        matcher->model.links = matcher->link_count;
    memory->model_is_new |= is_of_state_1;
    return 0;
}

int score_restore(struct score_memory *memory, const struct score_settings *settings,
                  const struct bolt_context *context, struct error *error)
{
    struct model *model = &memory->matcher.model;
    struct buffer text = {0};
    int result = store_hash_get(context->store, KEY_MODEL, MODEL_FIELD, &text, error);
    bool has_stored = text.size;
    widen_model_text(&text, context->schema);
    if (!result && has_stored && read_model(model, &text, settings, error))
        result = error_wrap(error, "the stored model");
    buffer_free(&text);
    bool is_of_state_1 = has_stored && model->format == 1;
    if (result ||
        (settings->model && adopt_given_model(model, settings, has_stored, context->stored_records, error)))
        return -1;
    bool has_model = has_stored || settings->model;
    if (settings->words &&
        (has_model ? require_same_words : score_read_word_lists)(&model->words, settings->words, error))
        return -1;
    if (has_model)
        matcher_read_rows(&memory->matcher);
    memory->model_is_new = has_model && !context->stored_records;
    return decisions_load(context->store, UINT32_MAX, &memory->matcher.decisions, error)
               ? -1
               : restore_pairs(memory, context, is_of_state_1, error);
}

int score_adopt_model(struct score_memory *memory, const struct score_settings *settings, const char *json,
                      struct error *error)
{
    struct matcher *matcher = &memory->matcher;
    uint64_t digest = profile_digest(&matcher->model.profile);
    struct buffer text = {0};
    buffer_append_text(&text, json);
    int result = read_model(&matcher->model, &text, settings, error);
    buffer_free(&text);
    if (result)
        return error_wrap(error, "the first shard's model");
    lesson_prepare(matcher, digest);
    return 0;
}

struct invitation {
    struct guests *guests;
    const struct schema *schema;
};

static int invite(void *context, const struct record *record, struct error *error)
{
    (void)error;
    const struct invitation *invitation = context;
    guests_add(invitation->guests, invitation->schema, record);
    return 0;
}

int score_fetch_guests(const struct score_memory *memory, const struct bolt_context *context,
                       struct guests *guests, struct error *error)
{
    u32_array wanted = guests_wanted(&memory->matcher);
    uint64_t stored = 0;
    int result =
        wanted.count ? store_hash_get_number(context->store, KEY_META, "records", &stored, error) : 0;
    for (size_t i = 0; !result && i < wanted.count && wanted.items[i] < stored; i++)
        result = rows_each_record(context->store, context->schema, wanted.items[i], 1, invite,
                                  &(struct invitation){guests, context->schema}, error);
    array_free(&wanted);
    return result;
}

int score_store(struct score_memory *memory, struct batch *output, struct error *error)
{
    struct buffer *writes = &output->parts[PART_WRITES];
    const struct graph *kept = &memory->matcher.kept;
    /* All the shards get a new model in the same batch, and the first one's writes are applied first. */
    if (memory->model_is_new && !memory->matcher.settings.shard.index) {
        struct buffer json = {0};
        model_write(&memory->matcher.model, &json);
        write_field(writes, KEY_MODEL, MODEL_FIELD, buffer_text(&json));
        buffer_free(&json);
        write_begin(writes, WRITE_DEL, KEY_CANDIDATES);
    }
    if (memory->model_is_new)
        memory->stored_pairs = 0;
    memory->model_is_new = false;
    while (memory->stored_pairs < kept->edges.count) {
        struct match pairs[PAIRS_PER_COMMAND];
        size_t count = min_size(PAIRS_PER_COMMAND, kept->edges.count - memory->stored_pairs);
        for (size_t i = 0; i < count; i++)
            pairs[i] = kept->edges.items[memory->stored_pairs++].match;
        if (batch_ship_if_full(output, error))
            return -1;
        rows_write_matches(writes, KEY_CANDIDATES, pairs, count);
    }
    return 0;
}
