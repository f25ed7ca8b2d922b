/* Score: turns candidate pairs into matches, each with the probability that it is one entity. */
#include "bolts/bolts.h"
#include "bolts/score/scorer.h"
#include "common/tuples/pair.h"

#define PREFETCH_LEAD 4 /* pairs */

static const struct option options[] = {
    {.name = "threshold",
     .type = OPTION_REAL,
     .offset = offsetof(struct score_settings, threshold),
     .preset = "0.5",
     .least = 0,
     .most = 1,
     .help = "the least probability of a match",
     .binding = true},
    {.name = "warm_up",
     .type = OPTION_INTEGER,
     .offset = offsetof(struct score_settings, warm_up),
     .preset = "65536",
     .least = 1,
     .most = 1 << 22,
     .help = "records to learn from before any is scored",
     .binding = true},
    {.name = "model",
     .type = OPTION_TEXT,
     .offset = offsetof(struct score_settings, model),
     .value_name = "FILE",
     .help = "a model from doppel train, to use in place of learning",
     .is_local = true},
    {.name = "kinds",
     .type = OPTION_MAP,
     .offset = offsetof(struct score_settings, kinds),
     .help = "a column's kind in place of the inferred one: text, code, date or exact",
     .binding = true},
    {.name = "weights",
     .type = OPTION_MAP,
     .offset = offsetof(struct score_settings, weights),
     .help = "a factor on a column's weights, from 0 to 10",
     .binding = true},
    {.name = "same_if_equal",
     .type = OPTION_LIST,
     .offset = offsetof(struct score_settings, same_if_equal),
     .help = "columns in which equal values force a match",
     .binding = true},
    {0},
};

struct score {
    struct scorer scorer;
    /* A batch's records come with its first piece, and each must wait for the last of its candidates. */
    struct buffer records;
    struct record_cursor waiting;
};

static int open_score(struct bolt *bolt, struct error *error)
{
    struct score *score = bolt->state = memory_zeroed(1, sizeof *score);
    return scorer_open(&score->scorer, bolt, error);
}

static int restore(struct bolt *bolt, struct error *error)
{
    struct score *score = bolt->state;
    return scorer_restore(&score->scorer, bolt->context, error);
}

static void keep_records(struct score *score, const struct batch *input)
{
    score->records.size = 0;
    buffer_append(&score->records, input->parts[PART_RECORDS].bytes, input->parts[PART_RECORDS].size);
    score->waiting = batch_records(input, score->scorer.roster.schema->names.count);
    score->waiting.next = score->records.bytes;
    score->waiting.end = score->records.bytes + score->records.size;
}

static int take_records_before(struct score *score, uint32_t end, struct batch *output, struct error *error)
{
    struct record record;
    while (score->waiting.number < end && record_next(&score->waiting, &record))
        if (scorer_take(&score->scorer, &record, output, error))
            return -1;
    return 0;
}

/* Where a row starts is one cache miss, and the row is another. */
static void prefetch_ahead(const struct roster *roster, const struct batch *input, size_t at)
{
    const struct match *pairs = BATCH_ITEMS(input, PART_MATCHES, struct match);
    if (at + 2 * PREFETCH_LEAD >= BATCH_COUNT(input, PART_MATCHES, struct match))
        return;
    uint32_t far = pairs[at + 2 * PREFETCH_LEAD].earlier, near = pairs[at + PREFETCH_LEAD].earlier;
    if (far < roster_count(roster))
        __builtin_prefetch(&roster->starts.items[far]);
    if (near < roster_count(roster) && roster_has(roster, near))
        for (size_t line = 0; line < 3; line++)
            __builtin_prefetch(roster->rows.bytes + roster->starts.items[near] + 64 * line);
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++)
        scorer_delete(&score->scorer, BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i], output);
    if (input->parts[PART_RECORDS].size)
        keep_records(score, input);
    for (size_t i = 0; i < BATCH_COUNT(input, PART_MATCHES, struct match); i++) {
        struct match pair = BATCH_ITEMS(input, PART_MATCHES, struct match)[i];
        if (take_records_before(score, pair.later, output, error))
            return -1;
        prefetch_ahead(&score->scorer.roster, input, i);
        array_push(&score->scorer.candidates, pair);
    }
    if (!batch_has(input, BATCH_MORE) && take_records_before(score, UINT32_MAX, output, error))
        return -1;
    scorer_store(&score->scorer, output);
    return 0;
}

static int flush(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    if (!batch_has(output, BATCH_REPLAY | BATCH_QUERY) && scorer_end_warm_up(&score->scorer, output, error))
        return -1;
    scorer_store(&score->scorer, output);
    return 0;
}

static void close_score(struct bolt *bolt)
{
    struct score *score = bolt->state;
    scorer_close(&score->scorer);
    buffer_free(&score->records);
    free(score);
}

const struct bolt_type score_bolt = {
    .name = "score",
    .summary = "gives each candidate a match probability, from weights learnt without labels",
    .takes = PART_MATCHES,
    .emits = PART_MATCHES,
    .also_takes = PART_BIT(PART_RECORDS) | PART_BIT(PART_DELETIONS),
    .commits = true,
    .traits = BOLT_SCORES,
    .options = options,
    .settings_size = sizeof(struct score_settings),
    .counters =
        {[SCORE_COMPARED] = "compared", [SCORE_MATCHED] = "matched", [SCORE_MODELS] = "models_learnt"},
    .open = open_score,
    .restore = restore,
    .execute = execute,
    .flush = flush,
    .close = close_score,
};
