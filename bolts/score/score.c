/* Score: turns candidate pairs into matches, each with the probability that it is one entity.
 *
 * Its shards stand in a row. The first takes all the candidates and learns the models, and each hands the
 * next what it has said, the candidates that it does not own, and each new model. So every shard changes its
 * model at the same record, and the last emits one stream, in order, as a single process would. */
#include "bolts/bolts.h"
#include "bolts/score/new_model.h"
#include "bolts/score/output.h"
#include "bolts/score/storage.h"
#include "bolts/score/waiting.h"
#include "matching/matcher/schedule.h"
#include "matching/matcher/snapshot.h"

static int open_score(struct bolt *bolt, struct error *error)
{
    const struct score_settings *settings = bolt->settings;
    const struct bolt_context *context = bolt->context;
    struct score *score = bolt->state = memory_zeroed(1, sizeof *score);
    matcher_open(&score->matcher, context->schema,
                 (struct matcher_settings){.threshold = settings->threshold,
                                           .warm_up = settings->warm_up,
                                           .across_inputs = context->across_inputs,
                                           .one_to_one = context->one_to_one,
                                           .dropped_records = context->dropped_records,
                                           .shard = context->shard,
                                           .threads = context->threads});
    return overrides_apply(&settings->overrides, &score->matcher.model.profile, error);
}

/* If the rows must be read again and Redis fails, the snapshot is given up, and the next start replays. */
static void snapshot_score(struct bolt *bolt, struct snapshot *snapshot)
{
    struct score *score = bolt->state;
    if (matcher_snapshot(&score->matcher, snapshot, &(struct error){0}))
        snapshot->has_failed = true;
}

static void take_note(struct score *score, enum note_kind kind, struct match match)
{
    score->position = max_u32(score->position, match.later);
    if (kind == NOTE_CANDIDATE && matcher_owns(&score->matcher, match.earlier))
        array_push(&score->candidates, pair_key(match.earlier, match.later));
    else if (!match_kind_begins(match.kind))
        array_push(&score->notes, {match, kind, score->position});
}

static int take_notes(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    for (size_t i = 0; i < BATCH_COUNT(input, PART_MATCHES, struct match); i++)
        take_note(score, NOTE_CANDIDATE, BATCH_ITEMS(input, PART_MATCHES, struct match)[i]);
    for (const struct note *note = NULL; (note = note_next(&input->parts[PART_RELAY], note));) {
        if (note->kind != NOTE_MODEL) {
            take_note(score, note->kind, note->match);
            continue;
        }
        score->position = max_u32(score->position, note->match.later);
        if (score_take_records_before(bolt, score->position, output, error) ||
            score_adopt_model(bolt, note->text_bytes ? note->text : "",
                              note->match.kind == MATCH_AMENDMENT_BEGINS, output, error))
            return -1;
    }
    return 0;
}

/* The links that take a deleted record's place go in the first piece, where its deletion is too. */
static void delete_records(struct bolt *bolt, const struct batch *input, struct batch *output)
{
    struct score *score = bolt->state;
    match_array *said = &score->said.matches;
    said->count = 0;
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++)
        matcher_delete(&score->matcher, BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i], said);
    for (size_t i = 0; i < said->count; i++)
        score_say(bolt, &said->items[i], output);
}

static int end_batch(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    const struct matcher *matcher = &score->matcher;
    if (score_take_records_before(bolt, UINT32_MAX, output, error))
        return -1;
    score->position = score->next_looked_up = 0;
    raw_values_clear(&score->looked_up);
    if (batch_has(output, BATCH_LEARN) && score_learns(bolt) && matcher->has_model && !matcher->model.fixed &&
        score_train(bolt, output, error))
        return -1;
    return score_store(bolt, output, error);
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    if (!batch_has(input, BATCH_QUERY) && score->aside.pool)
        matcher_close(&score->aside);
    ledger_take(&score->matcher.decisions, input);
    score->was_asked |= batch_has(input, BATCH_ASKED);
    delete_records(bolt, input, output);
    score_receive_records(bolt, input);
    if (take_notes(bolt, input, output, error))
        return -1;
    return batch_has(input, BATCH_MORE) ? score_take_records_before(bolt, score->position, output, error)
                                        : end_batch(bolt, output, error);
}

/* A quiet source ends the warm-up, since its records have waited long enough. */
static int flush(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    const struct matcher *matcher = &score->matcher;
    if (batch_has(output, BATCH_REPLAY | BATCH_QUERY) || !score_learns(bolt) ||
        (!training_is_awaited(matcher) && !batch_has(output, BATCH_END | BATCH_SETTLE)))
        return 0;
    if (!training_is_due_at_end(matcher) &&
        !((score->has_added || !score->was_asked) && training_has_new_answers(matcher)))
        return 0;
    return score_train(bolt, output, error) ? -1 : score_store(bolt, output, error);
}

static void close_score(struct bolt *bolt)
{
    struct score *score = bolt->state;
    matcher_close(&score->aside);
    matcher_close(&score->matcher);
    array_free(&score->candidates);
    array_free(&score->notes);
    array_free(&score->said.matches);
    array_free(&score->said.causes);
    raw_values_free(&score->looked_up);
    array_free(&score->unstored);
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
    .counters =
        {[SCORE_COMPARED] = "compared", [SCORE_MATCHED] = "matched", [SCORE_MODELS] = "models_learnt"},
    .open = open_score,
    .restore = score_restore,
    .snapshot = snapshot_score,
    .execute = execute,
    .flush = flush,
    .close = close_score,
};
