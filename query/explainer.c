#include "query/explainer.h"

#include "matching/profile/rule.h"
#include "query/explanation.h"
#include "redis/clusters.h"
#include "redis/rows.h"

static void drop_results(struct explainer *explainer)
{
    array_free(&explainer->pairs);
    array_free(&explainer->rejected_links);
    array_free(&explainer->oldest);
}

void explainer_free(struct explainer *explainer)
{
    drop_results(explainer);
    text_pool_free(&explainer->ids);
}

static int take_id(void *ids, const struct record *record, struct error *error)
{
    (void)error;
    text_pool_add(ids, record->id, strlen(record->id));
    return 0;
}

static int take_pair(void *context, const struct match *pair, struct error *error)
{
    (void)error;
    match_array *pairs = context;
    array_push(pairs, *pair);
    return 0;
}

int explainer_refresh(struct explainer *explainer, struct store *store, const struct state *state,
                      struct error *error)
{
    uint32_t known = text_pool_count(&explainer->ids);
    explainer->store = store;
    explainer->state = state;
    drop_results(explainer);
    return rows_each_record(store, &state->schema, known, state->records - known, take_id, &explainer->ids,
                            error) ||
                   rows_each_match(store, KEY_PAIRS, state->records, take_pair, &explainer->pairs, error) ||
                   rows_each_match(store, KEY_REJECTED_LINKS, state->records, take_pair,
                                   &explainer->rejected_links, error) ||
                   clusters_load(store, state->records, &explainer->oldest, error)
               ? -1
               : 0;
}

/* Appends the record's raw values to `written`. */
static int find_record(const struct explainer *explainer, const struct matcher *matcher, const char *id,
                       uint32_t *record, struct raw_values *written, struct error *error)
{
    for (*record = text_pool_count(&explainer->ids); (*record)--;) {
        if (strcmp(text_pool_get(&explainer->ids, *record), id) || !matcher_holds(matcher, *record))
            continue;
        if (row_source_get(&matcher->rows, *record, 1, written, error))
            return -1;
        if (written->live_count == raw_values_count(written))
            return 0;
        break; /* it was deleted a moment ago */
    }
    return error_set(error, STATUS_USAGE, "no record has the id \"%s\"; it is misspelt, or has been deleted",
                     id);
}

/* -1 if the pair is no link in that list. */
static double score_in(const match_array *pairs, uint32_t earlier, uint32_t later)
{
    double score = -1;
    for (size_t i = 0; i < pairs->count; i++) {
        const struct match *pair = &pairs->items[i];
        if (pair->earlier == earlier && pair->later == later && match_is_link(pair))
            score = pair->score;
    }
    return score;
}

/* The search for a rule that keeps two records apart. */
struct apart {
    const struct schema *schema;
    const json_t *rules;
    u64_array values; /* the first record's, for each rule; and then the second's */
};

static int read_rule_values(void *context, const struct record *record, struct error *error)
{
    struct apart *apart = context;
    struct buffer scratch = {0};
    u32_array fields = {0};
    int result = 0;
    for (size_t i = 0; !result && i < json_array_size(apart->rules); i++) {
        fields.count = 0;
        result = rule_find_fields(apart->schema, json_string_value(json_array_get(apart->rules, i)), &fields,
                                  error);
        array_push(&apart->values,
                   result || !*record->id ? 0 : rule_hash_value(apart->schema, &fields, record, &scratch));
    }
    array_free(&fields);
    buffer_free(&scratch);
    return result;
}

static int add_apart_rule(const struct explainer *explainer, uint32_t earlier, uint32_t later,
                          json_t *explanation, struct error *error)
{
    const json_t *bolts = json_object_get(explainer->state->topology, "bolts");
    struct apart apart = {.schema = &explainer->state->schema};
    for (size_t i = 0; i < json_array_size(bolts) && !apart.rules; i++)
        apart.rules = json_object_get(json_array_get(bolts, i), "apart_if_different");
    size_t count = json_array_size(apart.rules);
    const u32_array both = {.items = (uint32_t[]){earlier, later}, .count = count ? 2 : 0};
    int result = rows_pick_records(explainer->store, apart.schema, &both, read_rule_values, &apart, error);
    for (size_t i = count; apart.values.count == 2 * count && i--;) {
        uint64_t a = apart.values.items[i], b = apart.values.items[count + i];
        if (a && b && a != b)
            json_object_set(explanation, "apart_by", json_array_get(apart.rules, i));
    }
    array_free(&apart.values);
    return result;
}

json_t *explainer_explain(const struct explainer *explainer, struct stored_matcher *stored, const char *id_a,
                          const char *id_b, struct error *error)
{
    struct matcher *matcher = &stored->matcher;
    struct raw_values written = {0};
    uint32_t records[2];
    bool failed = find_record(explainer, matcher, id_a, &records[0], &written, error) ||
                  find_record(explainer, matcher, id_b, &records[1], &written, error);
    json_t *explanation = failed ? NULL : explanation_make(matcher, records, &written);
    raw_values_free(&written);
    if (failed)
        return NULL;

    uint32_t earlier = min_u32(records[0], records[1]), later = max_u32(records[0], records[1]);
    double link = score_in(&explainer->pairs, earlier, later),
           score = fmax(link, score_in(&explainer->rejected_links, earlier, later));
    json_object_update_new(explanation,
                           json_pack("{s[ss] ss so* sb}", "ids", id_a, id_b, "link",
                                     link >= 0    ? "holds"
                                     : score >= 0 ? "refused"
                                                  : "none",
                                     "link_score", score >= 0 ? json_real(score) : NULL, "same_cluster",
                                     explainer->oldest.items[earlier] == explainer->oldest.items[later]));
    enum answer decided = ledger_implies(&matcher->decisions, earlier, later, NULL);
    if (decided != ANSWER_NONE)
        json_object_set_new(explanation, "decision", json_string(answer_names[decided]));
    if (!add_apart_rule(explainer, earlier, later, explanation, error))
        return explanation;
    json_decref(explanation);
    return NULL;
}
