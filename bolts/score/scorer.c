#include "bolts/score/scorer.h"

#include <math.h>

#include "common/tuples/pair.h"
#include "matching/model_file.h"
#include "redis/writes.h"

static int read_scale(const char *text, int *scale, struct error *error)
{
    char *end;
    double factor = strtod(text, &end);
    if (end == text || *end || !(factor >= 0 && factor <= MODEL_MOST_SCALE))
        return error_set(error, STATUS_USAGE, "\"%s\" is not a factor from 0 to %d", text, MODEL_MOST_SCALE);
    *scale = (int)lround(factor * 100);
    return 0;
}

static int read_overrides(struct override *overrides, const struct score_settings *settings,
                          const struct schema *schema, struct error *error)
{
    uint32_t column;
    for (column = 0; column < schema->evidence.count; column++)
        overrides[column] = (struct override){.kind = KIND_COUNT, .scale = -1};
    for (size_t i = 0; i < settings->kinds.count; i += 2)
        if (column_find(schema, settings->kinds.items[i], &column, error) ||
            kind_parse(settings->kinds.items[i + 1], &overrides[column].kind, error))
            return error_wrap(error, "kinds");
    for (size_t i = 0; i < settings->weights.count; i += 2)
        if (column_find(schema, settings->weights.items[i], &column, error) ||
            read_scale(settings->weights.items[i + 1], &overrides[column].scale, error))
            return error_wrap(error, "weights");
    for (size_t i = 0; i < settings->same_if_equal.count; i++) {
        if (column_find(schema, settings->same_if_equal.items[i], &column, error))
            return error_wrap(error, "same_if_equal");
        overrides[column].decisive = true;
    }
    return 0;
}

static void apply_overrides(struct scorer *scorer)
{
    for (uint32_t column = 0; column < scorer->model.column_count; column++) {
        struct override override = scorer->overrides[column];
        if (override.kind != KIND_COUNT)
            scorer->model.kinds[column] = override.kind;
        if (override.scale >= 0)
            scorer->model.columns[column].scale = override.scale;
        scorer->model.columns[column].decisive |= override.decisive;
    }
}

int scorer_open(struct scorer *scorer, const struct bolt *bolt, struct error *error)
{
    const struct schema *schema = bolt->context->schema;
    *scorer = (struct scorer){.settings = bolt->settings, .counters = bolt->counters};
    roster_open(&scorer->roster, schema);
    model_open(&scorer->model, scorer->roster.column_count);
    scorer->overrides = memory_zeroed(schema->evidence.count + 1, sizeof *scorer->overrides);
    return read_overrides(scorer->overrides, scorer->settings, schema, error);
}

/* A state that has records must have begun with this very model. */
static int adopt_given_model(struct scorer *scorer, const struct bolt_context *context, bool has_stored,
                             struct error *error)
{
    struct buffer stored = {0}, given = {0};
    model_write(&scorer->model, context->schema, &stored);
    model_close(&scorer->model);
    model_open(&scorer->model, scorer->roster.column_count);
    int result = model_read_file(&scorer->model, context->schema, scorer->settings->model, error);
    scorer->model.fixed = true;
    apply_overrides(scorer);
    model_write(&scorer->model, context->schema, &given);
    if (!result && context->stored_records &&
        (!has_stored || strcmp(buffer_text(&stored), buffer_text(&given))))
        result = error_set(
            error, STATUS_USAGE,
            "the state was not begun with the model in %s; leave out --model, or use another --state",
            scorer->settings->model);
    buffer_free(&stored);
    buffer_free(&given);
    return result;
}

int scorer_restore(struct scorer *scorer, const struct bolt_context *context, struct error *error)
{
    bool found, given = scorer->settings->model;
    if (model_read_stored(&scorer->model, context->schema, context->store, &found, error) ||
        (given && adopt_given_model(scorer, context, found, error)))
        return -1;
    scorer->model_unstored = given;
    scorer->warming_up = !found && !given;
    apply_overrides(scorer);
    for (uint32_t column = 0; column < scorer->model.column_count; column++)
        if (scorer->model.columns[column].decisive)
            array_push(&scorer->decisive, (struct namesakes){.column = column});
    return held_restore(&scorer->held, context->store, context->stored_records, error);
}

void scorer_close(struct scorer *scorer)
{
    for (size_t i = 0; i < scorer->decisive.count; i++)
        namesakes_free(&scorer->decisive.items[i]);
    array_free(&scorer->decisive);
    array_free(&scorer->candidates);
    array_free(&scorer->held.candidates);
    model_close(&scorer->model);
    roster_close(&scorer->roster);
    free(scorer->overrides);
}

static void emit(struct scorer *scorer, struct match match, struct batch *output)
{
    buffer_append(&output->parts[PART_MATCHES], &match, sizeof match);
    scorer->counters[SCORE_MATCHED]++;
}

static double probability_of(struct scorer *scorer, struct match pair)
{
    struct agreement agreements[RECORD_MOST_FIELDS];
    struct weighing weighing;
    scorer->counters[SCORE_COMPARED]++;
    compare_rows(&scorer->roster, scorer->model.kinds, pair.earlier, pair.later, agreements);
    model_weigh(&scorer->model, model_prior(&scorer->model, &scorer->roster), agreements, &weighing);
    return model_probability(model_ground(&scorer->model, &scorer->roster, agreements), &weighing);
}

/* Scores the record against `scorer->candidates` and against its namesakes. */
static void score_record(struct scorer *scorer, uint32_t record, struct batch *output)
{
    match_array *candidates = &scorer->candidates;
    for (size_t i = 0; i < scorer->decisive.count; i++) {
        struct match added = {namesakes_find(&scorer->decisive.items[i], &scorer->roster, record), record, 0};
        size_t at = 0;
        while (at < candidates->count && candidates->items[at].earlier < added.earlier)
            at++;
        if (added.earlier == NAMESAKE_NONE ||
            (at < candidates->count && candidates->items[at].earlier == added.earlier))
            continue;
        array_push(candidates, added);
        memmove(candidates->items + at + 1, candidates->items + at,
                (candidates->count - 1 - at) * sizeof added);
        candidates->items[at] = added;
    }
    for (size_t i = 0; i < candidates->count && roster_has(&scorer->roster, record); i++) {
        struct match pair = candidates->items[i];
        double probability = roster_has(&scorer->roster, pair.earlier) ? probability_of(scorer, pair) : -1;
        if (probability >= scorer->settings->threshold)
            emit(scorer, (struct match){pair.earlier, pair.later, probability}, output);
    }
    candidates->count = 0;
}

/* How many records there will be when the next model is learnt. */
static uint64_t next_lesson(const struct scorer *scorer)
{
    if (scorer->warming_up)
        return scorer->settings->warm_up;
    return scorer->model.fixed ? UINT64_MAX : (uint64_t)2 << floor_log2(scorer->model.records | 1);
}

/* A model is learnt from the candidates of as many of the latest records as the warm-up has. */
static uint32_t first_to_learn_from(const struct scorer *scorer)
{
    uint64_t lesson = next_lesson(scorer);
    return (uint32_t)min_size(lesson - min_size(lesson, scorer->settings->warm_up), UINT32_MAX);
}

static void learn(struct scorer *scorer)
{
    uint32_t first = first_to_learn_from(scorer);
    model_close(&scorer->model);
    model_open(&scorer->model, scorer->roster.column_count);
    for (uint32_t column = 0; column < scorer->roster.column_count; column++)
        scorer->model.kinds[column] = (uint8_t)column_infer_kind(&scorer->roster, column);
    apply_overrides(scorer);
    model_learn(&scorer->model, &scorer->roster, &scorer->held.candidates, first);
}

static int score_held(struct scorer *scorer, struct batch *output, struct error *error)
{
    const match_array *held = &scorer->held.candidates;
    size_t next = 0;
    for (uint32_t record = 0; record < roster_count(&scorer->roster); record++) {
        while (next < held->count && held->items[next].later == record)
            array_push(&scorer->candidates, held->items[next++]);
        score_record(scorer, record, output);
        if (batch_ship_if_full(output, error))
            return -1;
    }
    return 0;
}

static int take_lesson(struct scorer *scorer, struct batch *output, struct error *error)
{
    learn(scorer);
    scorer->counters[SCORE_MODELS]++;
    scorer->model_unstored = true;
    if (scorer->warming_up && score_held(scorer, output, error))
        return -1;
    scorer->warming_up = false;
    held_drop_before(&scorer->held, first_to_learn_from(scorer), &output->parts[PART_WRITES]);
    return 0;
}

int scorer_end_warm_up(struct scorer *scorer, struct batch *output, struct error *error)
{
    return scorer->warming_up && roster_count(&scorer->roster) ? take_lesson(scorer, output, error) : 0;
}

int scorer_take(struct scorer *scorer, const struct record *record, struct batch *output, struct error *error)
{
    roster_add(&scorer->roster, record);
    if (batch_has(output, BATCH_QUERY)) {
        if (scorer->warming_up)
            learn(scorer); /* for this answer only */
        score_record(scorer, record->number, output);
        roster_take_back(&scorer->roster);
        return 0;
    }
    for (size_t i = 0; i < scorer->decisive.count; i++)
        namesakes_add(&scorer->decisive.items[i], &scorer->roster, record->number);
    if (batch_has(output, BATCH_REPLAY))
        return 0;
    if (record->number >= first_to_learn_from(scorer))
        for (size_t i = 0; i < scorer->candidates.count; i++)
            array_push(&scorer->held.candidates, scorer->candidates.items[i]);
    if (!scorer->warming_up)
        score_record(scorer, record->number, output);
    scorer->candidates.count = 0;
    if (roster_count(&scorer->roster) >= next_lesson(scorer) && take_lesson(scorer, output, error))
        return -1;
    return batch_ship_if_full(output, error);
}

void scorer_delete(struct scorer *scorer, uint32_t record, struct batch *output)
{
    for (size_t i = 0; i < scorer->decisive.count; i++) {
        /* The record may have been all that linked its neighbours. */
        struct namesake around = namesakes_delete(&scorer->decisive.items[i], &scorer->roster, record);
        if (around.before != NAMESAKE_NONE && around.after != NAMESAKE_NONE && !scorer->warming_up)
            emit(scorer, (struct match){around.before, around.after, MATCH_CERTAIN}, output);
    }
    roster_delete(&scorer->roster, record);
}

void scorer_store(struct scorer *scorer, struct batch *output)
{
    if (batch_has(output, BATCH_REPLAY | BATCH_QUERY))
        return;
    held_store(&scorer->held, &output->parts[PART_WRITES]);
    if (!scorer->model_unstored)
        return;
    struct buffer json = {0};
    model_write(&scorer->model, scorer->roster.schema, &json);
    struct write write = write_begin(&output->parts[PART_WRITES], WRITE_HSET, KEY_MODEL);
    write_add_text(write, MODEL_FIELD);
    write_add(write, json.bytes, json.size);
    buffer_free(&json);
    scorer->model_unstored = false;
}
