#include "query/reviewer.h"

#include "common/base/json_members.h"
#include "common/tuples/rounds.h"
#include "matching/review/pool.h"
#include "query/listing.h"
#include "query/stored_model.h"
#include "redis/clusters.h"
#include "redis/decisions.h"
#include "redis/rows.h"

#define MOST_DETACHED 2000 /* pairs */

struct reviewer {
    struct pool pool;
    size_t learnt;     /* how many answers the stored model has learnt from */
    u32_array numbers; /* of the records that have been fetched, ascending */
    json_t *records;   /* in the same order, as listing_describe makes them */
};

struct reviewer *reviewer_open(const struct stored_matcher *stored, struct store *store,
                               const struct state *state, struct error *error)
{
    struct reviewer *reviewer = NULL;
    struct audit audit = {0};
    struct ledger decisions = {0};
    u32_array clusters = {0};
    if (!decisions_load_audit(store, &audit, error) &&
        !decisions_load(store, state->records, &decisions, error) &&
        !clusters_load(store, state->records, &clusters, error)) {
        reviewer = memory_zeroed(1, sizeof *reviewer);
        reviewer->records = json_array();
        reviewer->learnt = stored->matcher.model.correction.answers;
        pool_open(&reviewer->pool, &stored->matcher, &decisions, &clusters, &audit);
    }
    audit_free(&audit);
    ledger_free(&decisions);
    array_free(&clusters);
    return reviewer;
}

void reviewer_close(struct reviewer *reviewer)
{
    if (!reviewer)
        return;
    pool_close(&reviewer->pool);
    array_free(&reviewer->numbers);
    json_decref(reviewer->records);
    free(reviewer);
}

struct fetching {
    struct reviewer *reviewer;
    const struct schema *schema;
    u32_array deleted;
};

static int keep_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct fetching *fetching = context;
    json_array_append_new(fetching->reviewer->records, listing_describe(fetching->schema, record));
    if (!*record->id)
        array_push(&fetching->deleted, record->number);
    return 0;
}

static bool is_among(const u32_array *ascending, uint32_t number)
{
    size_t place = count_below_u32(ascending->items, ascending->count, number);
    return place < ascending->count && ascending->items[place] == number;
}

/* Replaces the fetched records with those of the chosen pairs. It asks no more about any that have been
 * deleted, and says whether there are such. */
static int fetch_records(struct reviewer *reviewer, struct store *store, const struct schema *schema,
                         const u32_array *chosen, bool *has_deleted, struct error *error)
{
    struct candidate *candidates = reviewer->pool.candidates.items;
    u32_array *numbers = &reviewer->numbers;
    numbers->count = 0;
    json_array_clear(reviewer->records);
    for (size_t i = 0; i < chosen->count; i++) {
        array_push(numbers, candidates[chosen->items[i]].earlier);
        array_push(numbers, candidates[chosen->items[i]].later);
    }
    sort_u32(numbers->items, numbers->count);
    numbers->count = unique_u32(numbers->items, numbers->count);
    struct fetching fetching = {.reviewer = reviewer, .schema = schema};
    int result = rows_pick_records(store, schema, numbers, keep_record, &fetching, error);
    *has_deleted = fetching.deleted.count;
    for (size_t i = 0; i < reviewer->pool.candidates.count && *has_deleted; i++)
        candidates[i].may_be_asked &= !is_among(&fetching.deleted, candidates[i].earlier) &&
                                      !is_among(&fetching.deleted, candidates[i].later);
    array_free(&fetching.deleted);
    return result;
}

static json_t *fetched(const struct reviewer *reviewer, uint32_t record)
{
    return json_incref(json_array_get(
        reviewer->records, count_below_u32(reviewer->numbers.items, reviewer->numbers.count, record)));
}

static json_t *question_about(const struct reviewer *reviewer, uint32_t place)
{
    const struct candidate *candidate = &reviewer->pool.candidates.items[place];
    return listing_question(fetched(reviewer, candidate->earlier), fetched(reviewer, candidate->later),
                            weight_to_probability(candidate->total));
}

/* The request that stores as open those of the questions that have not been asked before, or NULL. */
static json_t *request_to_open(const struct pool *pool, const u32_array *chosen, const json_t *questions)
{
    json_t *fresh = json_array();
    for (size_t i = 0; i < json_array_size(questions); i++) {
        const struct candidate *candidate = &pool->candidates.items[chosen->items[i]];
        const json_t *question = json_array_get(questions, i);
        if (!ledger_was_asked(&pool->decisions, candidate->earlier, candidate->later))
            json_array_append_new(fresh, json_pack("{ss ss ss}", "id_a", text_in(question, "id_a"), "id_b",
                                                   text_in(question, "id_b"), "purpose", PURPOSE_ASKED));
    }
    json_t *request =
        json_array_size(fresh) ? json_pack("{ss sO}", "verb", "decide", "decisions", fresh) : NULL;
    json_decref(fresh);
    return request;
}

json_t *reviewer_next(struct reviewer *reviewer, struct store *store, const struct schema *schema,
                      size_t count, json_t **request, struct error *error)
{
    u32_array chosen = {0};
    int result = 0;
    for (bool has_deleted = true; !result && has_deleted;) {
        chosen.count = 0;
        pool_choose(&reviewer->pool, count, &chosen);
        result = fetch_records(reviewer, store, schema, &chosen, &has_deleted, error);
    }
    json_t *questions = result ? NULL : json_array();
    for (size_t i = 0; questions && i < chosen.count; i++)
        json_array_append_new(questions, question_about(reviewer, chosen.items[i]));
    *request = request_to_open(&reviewer->pool, &chosen, questions);
    json_array_clear(reviewer->records);
    array_free(&chosen);
    return questions;
}

int reviewer_detach(struct reviewer *reviewer, struct store *store, const struct schema *schema,
                    struct error *error)
{
    u32_array chosen = {0};
    pool_narrow(&reviewer->pool, MOST_DETACHED, &chosen);
    int result = fetch_records(reviewer, store, schema, &chosen, &(bool){false}, error);
    array_free(&chosen);
    return result;
}

json_t *reviewer_next_detached(struct reviewer *reviewer)
{
    u32_array chosen = {0};
    pool_choose(&reviewer->pool, 1, &chosen);
    json_t *question = chosen.count ? question_about(reviewer, *chosen.items) : NULL;
    array_free(&chosen);
    return question;
}

static uint32_t number_of(const struct reviewer *reviewer, const char *id)
{
    for (size_t i = 0; i < json_array_size(reviewer->records); i++)
        if (!strcmp(text_in(json_array_get(reviewer->records, i), "id"), id))
            return reviewer->numbers.items[i];
    return NO_RECORD;
}

void reviewer_note(struct reviewer *reviewer, const char *id_a, const char *id_b, enum answer answer)
{
    uint32_t a = number_of(reviewer, id_a), b = number_of(reviewer, id_b);
    if (a == NO_RECORD || b == NO_RECORD || a == b)
        return;
    ledger_set(&reviewer->pool.decisions,
               &(struct decision){min_u32(a, b), max_u32(a, b), .answer = answer, .purpose = PURPOSE_REVIEW});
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
    struct rounds rounds = rounds_count(&reviewer->pool.decisions);
    size_t applied = rounds.numbered + rounds_learnt_unasked(rounds, reviewer->learnt);
    return json_pack("{sI sI sI sI}", "answers", (json_int_t)effect.answers, "applied", (json_int_t)applied,
                     "linked", (json_int_t)effect.linked, "unlinked", (json_int_t)effect.unlinked);
}

int reviewer_read_model(struct store *store, const struct state *state, const struct snapshot_file *snapshot,
                        struct model *model, struct error *error)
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
    struct stored_matcher *stored = stored_matcher_open(store, state, snapshot, 0, error);
    result = stored ? correction_fit_to_answers(&model->correction, &stored->matcher,
                                                &stored->matcher.decisions, error)
                    : -1;
    stored_matcher_close(stored);
    return result;
}
