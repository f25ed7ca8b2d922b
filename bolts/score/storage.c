#include "bolts/score/storage.h"

#include "common/base/file.h"
#include "matching/model/json.h"
#include "query/loader.h"
#include "query/stored_model.h"
#include "redis/decisions.h"
#include "redis/rows.h"

#define PAIRS_PER_COMMAND 1024

/* A state that has records must have begun with this very model. */
static int adopt_given_model(struct matcher *matcher, const struct score_settings *settings, bool has_records,
                             struct error *error)
{
    struct model *model = &matcher->model;
    struct buffer text = {0}, stored = {0}, given = {0};
    if (matcher->has_model)
        model_write(model, &stored);
    model_close(model);
    model_open(model, matcher->rows.schema);
    int result = file_read(settings->model, MODEL_MOST_BYTES, &text, error);
    if (!result && model_read(model, buffer_text(&text), MODEL_FROM_FILE, &settings->overrides, error))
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
    return result ? -1 : matcher_read_rows(matcher, error);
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

int score_restore(struct bolt *bolt, struct error *error)
{
    const struct score_settings *settings = bolt->settings;
    const struct bolt_context *context = bolt->context;
    struct score *score = bolt->state;
    struct matcher *matcher = &score->matcher;
    if (loader_read_model(matcher, context->store, &settings->overrides, error) ||
        loader_read_pairs(matcher, context->store, context->stored_records, error) ||
        decisions_load(context->store, UINT32_MAX, &matcher->decisions, error))
        return -1;
    score->stored_pairs = matcher->kept.edges.count;
    score->model_is_new = matcher->model.former_format; /* so it is stored in today's */
    if (settings->model && adopt_given_model(matcher, settings, context->stored_records, error))
        return -1;
    score->model_is_new |= matcher->has_model && !context->stored_records;
    score->pairs_are_new = score->model_is_new;
    if (score_learns(bolt))
        stored_model_tell_conversion(&matcher->model);
    if (!settings->words)
        return 0;
    return (matcher->has_model ? require_same_words : score_read_word_lists)(&matcher->model.words,
                                                                             settings->words, error);
}

static void note_commits(struct score *score, const struct batch *batch)
{
    uint32_t count = record_store_count(&score->matcher.store);
    if (batch_has(batch, BATCH_REPLAY)) {
        matcher_note_stored(&score->matcher, count);
        return;
    }
    if (batch->header.record_count)
        array_push(&score->unstored, {batch->header.number, count});
    struct unstored_batch *batches = score->unstored.items;
    size_t stored = 0;
    while (stored < score->unstored.count && batches[stored].number <= batch->header.committed)
        stored++;
    if (!stored)
        return;
    matcher_note_stored(&score->matcher, batches[stored - 1].end);
    memmove(batches, batches + stored, (score->unstored.count -= stored) * sizeof *batches);
}

int score_store(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    struct buffer *writes = &output->parts[PART_WRITES];
    const struct graph *kept = &score->matcher.kept;
    if (!batch_has(output, BATCH_QUERY))
        note_commits(score, output);
    if (batch_has(output, BATCH_REPLAY | BATCH_QUERY))
        return 0;
    /* All the shards get a new model in the same batch, and the first one's writes are applied first. */
    if (score->model_is_new && score_learns(bolt)) {
        struct buffer json = {0};
        model_write_for_state(&score->matcher.model, &json);
        write_field(writes, KEY_MODEL, MODEL_FIELD, buffer_text(&json));
        buffer_free(&json);
    }
    if (score->pairs_are_new && score_learns(bolt))
        write_begin(writes, WRITE_DEL, KEY_CANDIDATES);
    if (score->pairs_are_new)
        score->stored_pairs = 0;
    score->model_is_new = score->pairs_are_new = false;
    while (score->stored_pairs < kept->edges.count) {
        struct match pairs[PAIRS_PER_COMMAND];
        size_t count = min_size(PAIRS_PER_COMMAND, kept->edges.count - score->stored_pairs);
        for (size_t i = 0; i < count; i++)
            pairs[i] = kept->edges.items[score->stored_pairs++].match;
        if (batch_ship_if_full(output, error))
            return -1;
        rows_write_matches(writes, KEY_CANDIDATES, pairs, count);
    }
    return 0;
}
