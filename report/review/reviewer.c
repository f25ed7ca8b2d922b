#include "report/review/reviewer.h"

#include "common/containers/dictionary.h"
#include "common/tuples/truth.h"
#include "matching/matcher/matcher.h"
#include "matching/review/pool.h"
#include "redis/clusters.h"
#include "redis/decisions.h"
#include "redis/rows.h"
#include "report/review/listing.h"
#include "report/stored_model.h"

struct reviewer {
    struct schema schema;
    struct pool pool;
    /* The records of the candidates and of the decisions, all three in ascending order of their numbers. */
    u32_array numbers;
    struct dictionary ids;
    struct text_pool records; /* packed, as in PART_RECORDS */
};

struct loading {
    const struct state *state;
    struct matcher *matcher;
};

static int remember_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    const struct loading *loading = context;
    matcher_remember(loading->matcher, record, state_origin_of(loading->state, record->number)->input);
    return 0;
}

static int keep_pair(void *matcher, const struct match *pair, struct error *error)
{
    (void)error;
    matcher_keep(matcher, *pair);
    return 0;
}

/* Brings the matcher to where the score bolt's is. Close it even after a failure. */
static int load_matcher(struct matcher *matcher, struct store *store, const struct state *state,
                        struct error *error)
{
    matcher_open(matcher, &state->schema,
                 (struct matcher_settings){.threshold = stored_threshold(state),
                                           .across_inputs = truth_is_across_inputs(state->topology)});
    if (stored_model_read(store, state, &matcher->model, error))
        return -1;
    matcher_read_rows(matcher);
    return rows_each_record(store, &state->schema, 0, state->records, remember_record,
                            &(struct loading){state, matcher}, error) ||
                   rows_each_match(store, KEY_CANDIDATES, state->records, keep_pair, matcher, error) ||
                   decisions_load(store, state->records, &matcher->decisions, error)
               ? -1
               : 0;
}

static int open_pool(struct pool *pool, struct store *store, const struct state *state, struct error *error)
{
    struct matcher matcher;
    struct audit audit = {0};
    u32_array clusters = {0};
    int result = load_matcher(&matcher, store, state, error) || decisions_load_audit(store, &audit, error) ||
                         clusters_load(store, state->records, &clusters, error)
                     ? -1
                     : 0;
    if (!result && matcher.model.format < MODEL_FORMAT && !matcher.model.fixed)
        result = error_set(
            error, STATUS_USAGE,
            "an older doppel made this state, and kept no doubtful pairs; run doppel rebuild first");
    if (!result)
        pool_open(pool, &matcher, &clusters, &audit);
    matcher_close(&matcher);
    audit_free(&audit);
    array_free(&clusters);
    return result;
}

struct gathering {
    struct reviewer *reviewer;
    bool *is_wanted; /* by record */
};

/* On a running topology a record may have been deleted, or replaced, since the pool was made. */
static int gather_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    const struct gathering *gathering = context;
    struct reviewer *reviewer = gathering->reviewer;
    if (!gathering->is_wanted[record->number] || !*record->id ||
        dictionary_add(&reviewer->ids, record->id, strlen(record->id)) < reviewer->numbers.count)
        return 0;
    size_t count = reviewer->schema.names.count;
    const char *last = count ? record->fields[count - 1] : record->id;
    text_pool_add(&reviewer->records, record->id, (size_t)(last - record->id) + strlen(last));
    array_push(&reviewer->numbers, record->number);
    return 0;
}

static size_t place_of(const struct reviewer *reviewer, uint32_t record)
{
    return count_below_u32(reviewer->numbers.items, reviewer->numbers.count, record);
}

static bool holds_record(const struct reviewer *reviewer, uint32_t record)
{
    size_t place = place_of(reviewer, record);
    return place < reviewer->numbers.count && reviewer->numbers.items[place] == record;
}

static int gather_records(struct reviewer *reviewer, struct store *store, uint64_t records,
                          struct error *error)
{
    struct pool *pool = &reviewer->pool;
    struct candidate *first = pool->candidates.items;
    bool *is_wanted = memory_zeroed(records + 1, sizeof *is_wanted);
    for (size_t i = 0; i < pool->candidates.count; i++)
        is_wanted[first[i].earlier] = is_wanted[first[i].later] = true;
    for (uint32_t record = 0; record < records; record++)
        is_wanted[record] |= ledger_next(&pool->decisions, record, NULL) != NULL;
    int result = rows_each_record(store, &reviewer->schema, 0, records, gather_record,
                                  &(struct gathering){reviewer, is_wanted}, error);
    free(is_wanted);
    for (size_t i = 0; i < pool->candidates.count; i++)
        first[i].may_be_asked &=
            holds_record(reviewer, first[i].earlier) && holds_record(reviewer, first[i].later);
    return result;
}

struct reviewer *reviewer_open(struct store *store, const struct state *state, struct error *error)
{
    struct reviewer *reviewer = memory_zeroed(1, sizeof *reviewer);
    json_t *columns = schema_to_json(&state->schema);
    schema_from_json(columns, &reviewer->schema);
    json_decref(columns);
    if (!open_pool(&reviewer->pool, store, state, error) &&
        !gather_records(reviewer, store, state->records, error))
        return reviewer;
    reviewer_close(reviewer);
    return NULL;
}

void reviewer_close(struct reviewer *reviewer)
{
    if (!reviewer)
        return;
    schema_free(&reviewer->schema);
    pool_close(&reviewer->pool);
    array_free(&reviewer->numbers);
    dictionary_free(&reviewer->ids);
    text_pool_free(&reviewer->records);
    free(reviewer);
}

static json_t *describe(const struct reviewer *reviewer, uint32_t number)
{
    struct record record;
    record_unpack(&record, text_pool_get(&reviewer->records, (uint32_t)place_of(reviewer, number)),
                  reviewer->schema.names.count);
    return listing_describe(&reviewer->schema, &record);
}

static json_t *describe_chosen(const struct reviewer *reviewer, const u32_array *chosen)
{
    json_t *questions = json_array();
    for (size_t i = 0; i < chosen->count; i++) {
        const struct candidate *candidate = &reviewer->pool.candidates.items[chosen->items[i]];
        json_array_append_new(questions, listing_question(describe(reviewer, candidate->earlier),
                                                          describe(reviewer, candidate->later),
                                                          weight_to_probability(candidate->total)));
    }
    return questions;
}

json_t *reviewer_next(struct reviewer *reviewer, size_t count)
{
    u32_array chosen = {0};
    pool_choose(&reviewer->pool, count, &chosen);
    json_t *questions = describe_chosen(reviewer, &chosen);
    array_free(&chosen);
    return questions;
}

static int note_if_deleted(void *context, const struct record *record, struct error *error)
{
    (void)error;
    u32_array *deleted = context;
    if (!*record->id)
        array_push(deleted, record->number);
    return 0;
}

/* Asks no more about the deleted records of the chosen pairs, and says how many those are. */
static int strike_deleted(struct reviewer *reviewer, struct store *store, const u32_array *chosen,
                          size_t *struck, struct error *error)
{
    struct candidate *candidates = reviewer->pool.candidates.items;
    u32_array records = {0}, deleted = {0};
    for (size_t i = 0; i < chosen->count; i++) {
        array_push(&records, candidates[chosen->items[i]].earlier);
        array_push(&records, candidates[chosen->items[i]].later);
    }
    int result = rows_pick_records(store, &reviewer->schema, &records, note_if_deleted, &deleted, error);
    for (size_t gone = 0; gone < deleted.count; gone++)
        for (size_t i = 0; i < reviewer->pool.candidates.count; i++)
            candidates[i].may_be_asked &=
                candidates[i].earlier != deleted.items[gone] && candidates[i].later != deleted.items[gone];
    *struck = deleted.count;
    array_free(&records);
    array_free(&deleted);
    return result;
}

json_t *reviewer_next_live(struct reviewer *reviewer, struct store *store, size_t count, struct error *error)
{
    u32_array chosen = {0};
    int result = 0;
    for (size_t struck = 1; !result && struck;) {
        chosen.count = 0;
        pool_choose(&reviewer->pool, count, &chosen);
        result = strike_deleted(reviewer, store, &chosen, &struck, error);
    }
    json_t *questions = result ? NULL : describe_chosen(reviewer, &chosen);
    array_free(&chosen);
    return questions;
}

void reviewer_note(struct reviewer *reviewer, const char *id_a, const char *id_b, enum answer answer)
{
    uint32_t a = dictionary_find(&reviewer->ids, id_a, strlen(id_a)),
             b = dictionary_find(&reviewer->ids, id_b, strlen(id_b));
    if (a == DICTIONARY_ABSENT || b == DICTIONARY_ABSENT || a == b)
        return;
    const uint32_t *numbers = reviewer->numbers.items;
    ledger_set(&reviewer->pool.decisions,
               &(struct decision){numbers[min_u32(a, b)], numbers[max_u32(a, b)], .answer = answer});
    pool_learn(&reviewer->pool);
}

int reviewer_reload_decisions(struct reviewer *reviewer, struct store *store, struct error *error)
{
    struct pool *pool = &reviewer->pool;
    struct ledger stored = {0};
    int result = decisions_load(store, pool->clusters.count, &stored, error);
    if (!result) {
        struct ledger former = pool->decisions;
        pool->decisions = stored;
        stored = former;
        pool_learn(pool);
    }
    ledger_free(&stored);
    return result;
}

json_t *reviewer_effect(const struct reviewer *reviewer)
{
    struct review_effect effect = pool_effect(&reviewer->pool);
    return json_pack("{sI sI sI}", "answers", (json_int_t)effect.answers, "linked", (json_int_t)effect.linked,
                     "unlinked", (json_int_t)effect.unlinked);
}

int reviewer_read_model(struct store *store, const struct state *state, struct model *model,
                        struct error *error)
{
    struct ledger ledger = {0};
    int result =
        stored_model_read(store, state, model, error) || decisions_load(store, state->records, &ledger, error)
            ? -1
            : 0;
    bool may_change = !model->fixed && (ledger.decisions.count || model->correction.answers);
    ledger_free(&ledger);
    if (result || !may_change)
        return result;
    struct matcher matcher;
    if (!(result = load_matcher(&matcher, store, state, error))) {
        teach_model(&matcher);
        struct correction stored = model->correction;
        model->correction = matcher.model.correction;
        matcher.model.correction = stored;
    }
    matcher_close(&matcher);
    return result;
}
