#include "query/auditor.h"

#include <math.h>

#include "common/base/json_members.h"
#include "common/base/numbers.h"
#include "common/tuples/truth.h"
#include "matching/review/estimate.h"
#include "query/listing.h"
#include "query/stored_model.h"
#include "redis/clusters.h"
#include "redis/decisions.h"
#include "redis/rows.h"

#define MOST_NEWER 0.05 /* the share of the pairs that may be newer than an audit that goes on */

struct auditor {
    struct store *store;
    const struct state *state;
    struct audit audit;
    struct ledger decisions;
    struct population population;
};

static void close_auditor(struct auditor *auditor)
{
    audit_free(&auditor->audit);
    ledger_free(&auditor->decisions);
    population_free(&auditor->population);
}

static int note_deletion(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    (void)value, (void)error;
    u32_array *clusters = context;
    if (!length)
        clusters->items[index] = NO_CLUSTER;
    return 0;
}

static int load_population(struct auditor *auditor, struct error *error)
{
    const struct state *state = auditor->state;
    struct population *population = &auditor->population;
    if (auditor->audit.records > state->records) /* it was drawn since the caller looked at the state */
        audit_free(&auditor->audit);
    bool across_inputs = truth_is_across_inputs(state->topology);
    for (uint32_t record = 0; across_inputs && record < state->records; record++)
        array_push(&population->inputs, state_origin_of(state, record)->input);
    if (decisions_load(auditor->store, state->records, &auditor->decisions, error) ||
        clusters_load(auditor->store, state->records, &population->clusters, error))
        return -1;
    return store_list_each(auditor->store, KEY_RECORDS, 0, state->records, note_deletion,
                           &population->clusters, error);
}

static int take_pair(void *context, const struct match *pair, struct error *error)
{
    (void)error;
    match_array *pairs = context;
    array_push(pairs, *pair);
    return 0;
}

static bool is_outgrown(const struct auditor *auditor)
{
    const struct population *population = &auditor->population;
    return (double)population_count_pairs(population, auditor->audit.records) <
           (1 - MOST_NEWER) * (double)population_count_pairs(population, (uint32_t)auditor->state->records);
}

/* The batch's number is the seed, so that a state always gives the same audit, and a changed one another. */
static int draw(struct auditor *auditor, struct error *error)
{
    const struct state *state = auditor->state;
    match_array pairs = {0};
    int result = rows_each_match(auditor->store, KEY_CANDIDATES, state->records, take_pair, &pairs, error);
    if (!result && !pairs.count) /* the topology has no score bolt */
        result = rows_each_match(auditor->store, KEY_PAIRS, state->records, take_pair, &pairs, error);
    audit_free(&auditor->audit);
    if (!result)
        audit_draw(&auditor->audit, &auditor->population, &auditor->decisions, &pairs, state->batch);
    array_free(&pairs);
    return result;
}

static bool needs_asking(struct auditor *auditor, size_t place)
{
    const struct draw *draw = &auditor->audit.draws.items[place];
    return !audit_is_repeat(&auditor->audit, place) &&
           population_has(&auditor->population, draw->earlier, draw->later) &&
           !ledger_find(&auditor->decisions, draw->earlier, draw->later) &&
           ledger_implies(&auditor->decisions, draw->earlier, draw->later, NULL) == ANSWER_NONE;
}

static int hand_out(struct auditor *auditor, size_t count, json_t *questions, struct error *error)
{
    struct audit *audit = &auditor->audit;
    const struct schema *schema = &auditor->state->schema;
    for (size_t i = 0; i < audit->draws.count && json_array_size(questions) < count; i++) {
        const struct draw *draw = &audit->draws.items[i];
        audit->handed_out = max_size(audit->handed_out, i + 1);
        if (!needs_asking(auditor, i))
            continue;
        json_t *a = listing_record(auditor->store, schema, draw->earlier, error);
        json_t *b = a ? listing_record(auditor->store, schema, draw->later, error) : NULL;
        if (!b) {
            json_decref(a);
            return -1;
        }
        json_array_append_new(questions, listing_question(a, b, draw->strength));
    }
    return 0;
}

json_t *auditor_ask(struct store *store, const struct state *state, size_t count, json_t **request,
                    struct error *error)
{
    struct auditor auditor = {.store = store, .state = state};
    json_t *questions = json_array();
    bool failed = decisions_load_audit(store, &auditor.audit, error) || load_population(&auditor, error) ||
                  ((!auditor.audit.records || is_outgrown(&auditor)) && draw(&auditor, error));
    size_t handed_out = auditor.audit.handed_out;
    failed = failed || hand_out(&auditor, count, questions, error);
    *request = failed || auditor.audit.handed_out == handed_out
                   ? NULL
                   : json_pack("{ss so sI}", "verb", "audit", "audit", audit_to_json(&auditor.audit),
                               "dropped", (json_int_t)state->dropped);
    close_auditor(&auditor);
    if (!failed)
        return questions;
    json_decref(questions);
    return NULL;
}

int auditor_check_reply(json_t *reply, struct error *error)
{
    int result = !reply ? -1
                 : json_object_get(reply, "refused")
                     ? error_set(error, STATUS_RETRY, "%s", text_in(reply, "reason"))
                     : 0;
    json_decref(reply);
    return result;
}

json_t *auditor_name_sample(struct store *store, struct error *error)
{
    struct audit audit;
    int result = decisions_load_audit(store, &audit, error);
    uint64_t digest = 0;
    for (size_t i = 0; i < audit.draws.count; i++)
        digest = mix_u64(digest + pair_key(audit.draws.items[i].earlier, audit.draws.items[i].later));
    json_t *name = result          ? NULL
                   : audit.records ? json_sprintf("%016llx", (unsigned long long)digest)
                                   : json_null();
    audit_free(&audit);
    return name;
}

static json_t *interval_to_json(struct interval interval)
{
    return isfinite(interval.value + interval.low + interval.high)
               ? json_pack("{sf sf sf sI}", "value", interval.value, "low", interval.low, "high",
                           interval.high, "answers", (json_int_t)interval.answers)
               : json_null();
}

json_t *auditor_estimate(struct store *store, const struct state *state, struct error *error)
{
    struct auditor auditor = {.store = store, .state = state};
    struct estimate estimate;
    double threshold = stored_threshold(state);
    json_t *json = NULL;
    if (!decisions_load_audit(store, &auditor.audit, error) &&
        !(auditor.audit.records && load_population(&auditor, error)))
        json = estimate_make(&estimate, &auditor.audit, &auditor.population, &auditor.decisions, threshold)
                   ? json_pack("{so so sI sI sI so}", "precision", interval_to_json(estimate.precision),
                               "recall", interval_to_json(estimate.recall), "unanswered",
                               (json_int_t)estimate.unanswered, "pairs", (json_int_t)estimate.pairs,
                               "newer_pairs", (json_int_t)estimate.newer, "threshold",
                               isnan(threshold) ? json_null()
                                                : json_pack("{sf sf}", "present", threshold, "suggested",
                                                            estimate.threshold))
                   : json_null();
    close_auditor(&auditor);
    return json;
}
