/* Score: turns candidate pairs into matches, each with the probability that it is one entity.
 *
 * Its shards stand in a row. The first takes all the candidates and learns the models, and each hands the
 * next what it has said, the candidates that it does not own, and each new model. So every shard changes its
 * model at the same record, and the last emits one stream, in order, as a single process would. */
#include "bolts/bolts.h"
#include "bolts/score/memory.h"
#include "common/tuples/relay.h"
#include "matching/matcher/snapshot.h"
#include "matching/model/json.h"

#define CANDIDATE_LEAD 8

enum {
    COMPARED,
    MATCHED,
    MODELS
};

struct score {
    struct score_memory memory;
    struct matcher aside; /* open, if it has a model, until a batch comes that is no look-up */
    /* A batch's records come with its first piece, and each must wait for the last of its candidates. */
    struct buffer records;
    struct record_cursor waiting;
    u32_array candidates;      /* of the next record */
    struct buffer said;        /* on its way to the output */
    bool was_asked, has_added; /* a run that only answers a question does not learn from the decisions */
};

static int open_score(struct bolt *bolt, struct error *error)
{
    const struct score_settings *settings = bolt->settings;
    const struct bolt_context *context = bolt->context;
    struct score *score = bolt->state = memory_zeroed(1, sizeof *score);
    matcher_open(&score->memory.matcher, context->schema,
                 (struct matcher_settings){settings->threshold, settings->warm_up, context->across_inputs,
                                           context->one_to_one, context->dropped_records, context->shard});
    return overrides_apply(&settings->overrides, &score->memory.matcher.model.profile, error);
}

static int restore(struct bolt *bolt, struct error *error)
{
    struct score *score = bolt->state;
    return score_restore(&score->memory, bolt->settings, bolt->context, error);
}

static void snapshot_score(struct bolt *bolt, struct snapshot *snapshot)
{
    struct score *score = bolt->state;
    matcher_snapshot(&score->memory.matcher, snapshot);
}

static void say(const struct bolt *bolt, const struct match *match, struct batch *output)
{
    if (shard_is_last(bolt->context->shard))
        buffer_append(&output->parts[PART_MATCHES], match, sizeof *match);
    else
        note_append(&output->parts[PART_RELAY], NOTE_VERDICT, *match, NULL, 0);
}

static int pass_on(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    for (size_t at = 0; at < score->said.size; at += sizeof(struct match)) {
        const struct match *match = (const void *)(score->said.bytes + at);
        bolt->counters[MATCHED] += match->kind == MATCH_LINK;
        say(bolt, match, output);
        if (batch_ship_if_full(output, error))
            return -1;
    }
    score->said.size = 0;
    bolt->counters[COMPARED] += score->memory.matcher.comparisons;
    score->memory.matcher.comparisons = 0;
    return 0;
}

/* The model leaves at once, so that the shards judge their pairs again at the same time. */
static int relay_model(const struct bolt *bolt, struct batch *output, struct error *error)
{
    const struct matcher *matcher = &((const struct score *)bolt->state)->memory.matcher;
    if (shard_is_last(bolt->context->shard))
        return 0;
    struct buffer json = {0};
    model_write(&matcher->model, &json);
    note_append(&output->parts[PART_RELAY], NOTE_MODEL, (struct match){.later = rows_count(&matcher->rows)},
                json.bytes, json.size);
    buffer_free(&json);
    return output->ship(output, error);
}

/* The shards' revisions become one: the last shard's beginning, everyone's pairs, and the first one's end. */
static int revise(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    if (relay_model(bolt, output, error))
        return -1;
    lesson_revise(&score->memory.matcher, &score->said);
    score->said.size -= bolt->context->shard.index ? sizeof(struct match) : 0;
    score->memory.model_is_new = true;
    int result = pass_on(bolt, output, error);
    buffer_free(&score->said);
    return result;
}

static int take_lesson(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    struct guests guests = {0};
    int result = score_fetch_guests(&score->memory, bolt->context, &guests, error);
    if (!result)
        lesson_learn(&score->memory.matcher, &guests);
    guests_free(&guests);
    bolt->counters[MODELS]++;
    return result ? -1 : revise(bolt, output, error);
}

static bool learns(const struct bolt *bolt)
{
    return !bolt->context->shard.index;
}

/* During the warm-up the first shard owns every record, and answers from a matcher that it sets aside. */
static void look_up(struct bolt *bolt, const struct record *record)
{
    struct score *score = bolt->state;
    struct matcher *matcher = &score->memory.matcher;
    if (!matcher->has_model && !learns(bolt))
        return;
    if (!matcher->has_model && !score->aside.has_model)
        lesson_take_aside(matcher, &score->aside);
    matcher_look_up(matcher->has_model ? matcher : &score->aside, record, &score->candidates, &score->said);
}

static void drop_aside(struct score *score)
{
    if (score->aside.has_model)
        matcher_close(&score->aside);
    score->aside.has_model = false;
}

static int take_records_before(struct bolt *bolt, uint32_t end, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    struct matcher *matcher = &score->memory.matcher;
    struct record record;
    while (score->waiting.number < end && record_next(&score->waiting, &record)) {
        if (batch_has(output, BATCH_QUERY)) {
            look_up(bolt, &record);
        } else if (batch_has(output, BATCH_REPLAY)) {
            matcher_remember(matcher, &record, output->header.input);
        } else {
            score->has_added = true;
            matcher_add(matcher, &record, output->header.input, &score->candidates, &score->said);
            if (pass_on(bolt, output, error) ||
                (learns(bolt) && lesson_is_due(matcher) && take_lesson(bolt, output, error)))
                return -1;
        }
        score->candidates.count = 0;
        if (pass_on(bolt, output, error))
            return -1;
    }
    return 0;
}

static void keep_records(struct bolt *bolt, const struct batch *input)
{
    struct score *score = bolt->state;
    score->records.size = 0;
    buffer_append(&score->records, input->parts[PART_RECORDS].bytes, input->parts[PART_RECORDS].size);
    score->waiting = batch_records(input, bolt->context->schema->names.count);
    score->waiting.next = score->records.bytes;
    score->waiting.end = score->records.bytes + score->records.size;
}

static int store(struct score *score, struct batch *output, struct error *error)
{
    return batch_has(output, BATCH_REPLAY | BATCH_QUERY) ? 0 : score_store(&score->memory, output, error);
}

static int take_candidate(struct bolt *bolt, struct match pair, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    if (take_records_before(bolt, pair.later, output, error))
        return -1;
    if (matcher_owns(&score->memory.matcher, pair.earlier)) {
        array_push(&score->candidates, pair.earlier);
        return 0;
    }
    note_append(&output->parts[PART_RELAY], NOTE_CANDIDATE, pair, NULL, 0);
    return batch_ship_if_full(output, error);
}

static int take_note(struct bolt *bolt, const struct note *note, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    if (note->kind == NOTE_CANDIDATE)
        return take_candidate(bolt, note->match, output, error);
    if (take_records_before(bolt, note->match.later, output, error))
        return -1;
    if (note->kind == NOTE_MODEL)
        return score_adopt_model(&score->memory, bolt->settings, note->text_bytes ? note->text : "", error)
                   ? -1
                   : revise(bolt, output, error);
    if (note->match.kind != MATCH_REVISION_BEGINS)
        say(bolt, &note->match, output);
    return 0;
}

/* The links that take a deleted record's place go in the first piece, where its deletion is too. */
static void delete_records(struct bolt *bolt, const struct batch *input, struct batch *output)
{
    struct score *score = bolt->state;
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++)
        matcher_delete(&score->memory.matcher, BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i], &score->said);
    for (size_t at = 0; at < score->said.size; at += sizeof(struct match))
        say(bolt, (const void *)(score->said.bytes + at), output);
    score->said.size = 0;
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    if (!batch_has(input, BATCH_QUERY))
        drop_aside(score);
    ledger_take(&score->memory.matcher.decisions, input);
    score->was_asked |= batch_has(input, BATCH_ASKED);
    delete_records(bolt, input, output);
    if (input->parts[PART_RECORDS].size)
        keep_records(bolt, input);
    const struct match *candidates = BATCH_ITEMS(input, PART_MATCHES, struct match);
    for (size_t i = 0, count = BATCH_COUNT(input, PART_MATCHES, struct match); i < count; i++) {
        matcher_expect(&score->memory.matcher, candidates[min_size(i + CANDIDATE_LEAD, count - 1)].earlier);
        if (take_candidate(bolt, candidates[i], output, error))
            return -1;
    }
    for (const struct note *note = NULL; (note = note_next(&input->parts[PART_RELAY], note));)
        if (take_note(bolt, note, output, error))
            return -1;
    if (batch_has(input, BATCH_MORE))
        return 0;
    if (take_records_before(bolt, UINT32_MAX, output, error))
        return -1;
    const struct matcher *matcher = &score->memory.matcher;
    if (batch_has(input, BATCH_LEARN) && learns(bolt) && matcher->has_model && !matcher->model.fixed &&
        take_lesson(bolt, output, error))
        return -1;
    return store(score, output, error);
}

/* A quiet source ends the warm-up, since its records have waited long enough. */
static int flush(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    const struct matcher *matcher = &score->memory.matcher;
    if (batch_has(output, BATCH_REPLAY | BATCH_QUERY) || !learns(bolt) ||
        (!lesson_is_awaited(matcher) && !batch_has(output, BATCH_END | BATCH_SETTLE)))
        return 0;
    if (!lesson_is_due_at_end(matcher) &&
        !((score->has_added || !score->was_asked) && lesson_has_new_answers(matcher)))
        return 0;
    return take_lesson(bolt, output, error) ? -1 : store(score, output, error);
}

static void close_score(struct bolt *bolt)
{
    struct score *score = bolt->state;
    drop_aside(score);
    matcher_close(&score->memory.matcher);
    buffer_free(&score->records);
    buffer_free(&score->said);
    array_free(&score->candidates);
    free(score);
}

const struct bolt_type score_bolt = {
    .name = "score",
    .summary = "gives each candidate a match probability, from weights learnt without labels",
    .takes = PART_MATCHES,
    .emits = PART_MATCHES,
    .also_takes = PART_BIT(PART_RECORDS) | PART_BIT(PART_DELETIONS) | PART_BIT(PART_DECISIONS),
    .commits = true,
    .traits = BOLT_SCORES | BOLT_HAS_PRIORITY,
    .sharding = SHARDING_IN_A_ROW,
    .options = score_options,
    .settings_size = sizeof(struct score_settings),
    .counters = {[COMPARED] = "compared", [MATCHED] = "matched", [MODELS] = "models_learnt"},
    .open = open_score,
    .restore = restore,
    .snapshot = snapshot_score,
    .execute = execute,
    .flush = flush,
    .close = close_score,
};
