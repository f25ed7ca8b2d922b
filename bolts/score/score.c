/* Score: turns candidate pairs into matches, each with the probability that it is one entity. */
#include "bolts/bolts.h"
#include "bolts/score/memory.h"
#include "matching/matcher/lesson.h"

enum {
    COMPARED,
    MATCHED,
    MODELS
};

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
    {.name = "entity",
     .type = OPTION_CHOICE,
     .offset = offsetof(struct score_settings, overrides.entity),
     .preset = "auto",
     .choices = entity_names,
     .help = "what a row stands for",
     .binding = true},
    {.name = "roles",
     .type = OPTION_MAP,
     .offset = offsetof(struct score_settings, overrides.roles),
     .help = "a column's role in place of the inferred one, such as birth_date or none",
     .binding = true},
    {.name = "words",
     .type = OPTION_TEXT,
     .offset = offsetof(struct score_settings, words),
     .value_name = "DIR",
     .help = "a folder of lines to add to the word lists, such as nicknames.txt",
     .is_local = true},
    {.name = "kinds",
     .type = OPTION_MAP,
     .offset = offsetof(struct score_settings, overrides.kinds),
     .help = "a column's kind in place of the inferred one: text, code, date or exact",
     .binding = true},
    {.name = "weights",
     .type = OPTION_MAP,
     .offset = offsetof(struct score_settings, overrides.weights),
     .help = "a factor on a column's weights, from 0 to 10",
     .binding = true},
    {.name = "same_if_equal",
     .type = OPTION_LIST,
     .offset = offsetof(struct score_settings, overrides.same_if_equal),
     .help = "columns in which equal values force a match",
     .binding = true},
    {0},
};

struct score {
    struct score_memory memory;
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
                                           context->one_to_one, context->dropped_records});
    return overrides_apply(&settings->overrides, &score->memory.matcher.model.profile, error);
}

static int restore(struct bolt *bolt, struct error *error)
{
    struct score *score = bolt->state;
    return score_restore(&score->memory, bolt->settings, bolt->context, error);
}

static int pass_on(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    for (size_t at = 0; at < score->said.size; at += sizeof(struct match)) {
        const struct match *match = (const void *)(score->said.bytes + at);
        bolt->counters[MATCHED] += match->kind == MATCH_LINK;
        buffer_append(&output->parts[PART_MATCHES], match, sizeof *match);
        if (batch_ship_if_full(output, error))
            return -1;
    }
    score->said.size = 0;
    bolt->counters[COMPARED] += score->memory.matcher.comparisons;
    score->memory.matcher.comparisons = 0;
    return 0;
}

static void take_lesson(struct bolt *bolt)
{
    struct score *score = bolt->state;
    lesson_take(&score->memory.matcher, &score->said);
    score->memory.model_is_new = true;
    bolt->counters[MODELS]++;
}

static void look_up(struct score *score, const struct record *record)
{
    struct matcher *matcher = &score->memory.matcher, aside;
    if (!matcher->has_model)
        lesson_take_aside(matcher, &aside);
    matcher_look_up(matcher->has_model ? matcher : &aside, record, &score->candidates, &score->said);
    if (!matcher->has_model)
        matcher_close(&aside);
}

static int take_records_before(struct bolt *bolt, uint32_t end, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    struct matcher *matcher = &score->memory.matcher;
    struct record record;
    while (score->waiting.number < end && record_next(&score->waiting, &record)) {
        if (batch_has(output, BATCH_QUERY)) {
            look_up(score, &record);
        } else if (batch_has(output, BATCH_REPLAY)) {
            matcher_remember(matcher, &record, output->header.input);
        } else {
            score->has_added = true;
            matcher_add(matcher, &record, output->header.input, &score->candidates, &score->said);
            if (lesson_is_due(matcher))
                take_lesson(bolt);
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

static void store(struct score *score, struct batch *output)
{
    if (!batch_has(output, BATCH_REPLAY | BATCH_QUERY))
        score_store(&score->memory, &output->parts[PART_WRITES]);
}

static int execute(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    ledger_take(&score->memory.matcher.decisions, input);
    score->was_asked |= batch_has(input, BATCH_ASKED);
    /* The links that take a deleted record's place go in the first piece, where its deletion is too. */
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++)
        matcher_delete(&score->memory.matcher, BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i],
                       &output->parts[PART_MATCHES]);
    if (input->parts[PART_RECORDS].size)
        keep_records(bolt, input);
    for (size_t i = 0; i < BATCH_COUNT(input, PART_MATCHES, struct match); i++) {
        struct match pair = BATCH_ITEMS(input, PART_MATCHES, struct match)[i];
        if (take_records_before(bolt, pair.later, output, error))
            return -1;
        array_push(&score->candidates, pair.earlier);
    }
    if (batch_has(input, BATCH_MORE))
        return 0;
    if (take_records_before(bolt, UINT32_MAX, output, error))
        return -1;
    const struct matcher *matcher = &score->memory.matcher;
    if (batch_has(input, BATCH_LEARN) && matcher->has_model && !matcher->model.fixed) {
        take_lesson(bolt);
        if (pass_on(bolt, output, error))
            return -1;
    }
    store(score, output);
    return 0;
}

/* A quiet source ends the warm-up, since its records have waited long enough. */
static int flush(struct bolt *bolt, struct batch *output, struct error *error)
{
    struct score *score = bolt->state;
    const struct matcher *matcher = &score->memory.matcher;
    if (batch_has(output, BATCH_REPLAY | BATCH_QUERY) ||
        (!lesson_is_awaited(matcher) && !batch_has(output, BATCH_END | BATCH_SETTLE)))
        return 0;
    if (!lesson_is_due_at_end(matcher) &&
        !((score->has_added || !score->was_asked) && lesson_has_new_answers(matcher)))
        return 0;
    take_lesson(bolt);
    int result = pass_on(bolt, output, error);
    store(score, output);
    return result;
}

static void close_score(struct bolt *bolt)
{
    struct score *score = bolt->state;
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
    .options = options,
    .settings_size = sizeof(struct score_settings),
    .counters = {[COMPARED] = "compared", [MATCHED] = "matched", [MODELS] = "models_learnt"},
    .open = open_score,
    .restore = restore,
    .execute = execute,
    .flush = flush,
    .close = close_score,
};
