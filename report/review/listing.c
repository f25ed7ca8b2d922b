#include "report/review/listing.h"

#include <time.h>

#include "redis/decisions.h"
#include "redis/rows.h"
#include "report/summary.h"

json_t *listing_describe(const struct schema *schema, const struct record *record)
{
    json_t *values = json_object();
    for (uint32_t field = 0; field < schema->names.count; field++)
        if (field != schema->truth)
            json_object_set_new(values, schema->names.items[field], json_string(record->fields[field]));
    return json_pack("{ss so}", "id", record->id, "values", values);
}

struct fetch {
    const struct schema *schema;
    json_t *record;
};

static int describe_fetched(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct fetch *fetch = context;
    fetch->record = listing_describe(fetch->schema, record);
    return 0;
}

json_t *listing_record(struct store *store, const struct schema *schema, uint32_t record, struct error *error)
{
    struct fetch fetch = {schema, NULL};
    return rows_each_record(store, schema, record, 1, describe_fetched, &fetch, error) ? NULL : fetch.record;
}

json_t *listing_question(json_t *a, json_t *b, double score)
{
    json_t *question =
        json_pack("{ss ss sf sO sO}", "id_a", text_in(a, "id"), "id_b", text_in(b, "id"), "score", score,
                  "values_a", json_object_get(a, "values"), "values_b", json_object_get(b, "values"));
    json_decref(a);
    json_decref(b);
    return question;
}

static int oldest_first(const void *a, const void *b)
{
    const struct decision *x = a, *y = b;
    if (x->time != y->time)
        return x->time < y->time ? -1 : 1;
    return decisions_by_pair(a, b);
}

static int add_decision(struct store *store, const struct schema *schema, const struct decision *decision,
                        json_t *list, struct error *error)
{
    char moment[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){(time_t)decision->time}, &parts))
        strftime(moment, sizeof moment, "%Y-%m-%dT%H:%M:%SZ", &parts);
    json_t *a = listing_record(store, schema, decision->earlier, error);
    json_t *b = a ? listing_record(store, schema, decision->later, error) : NULL;
    int result = b ? 0 : -1;
    if (*text_in(a, "id") && *text_in(b, "id")) /* or one has been deleted since */
        json_array_append_new(list, json_pack("{ss ss ss ss ss ss}", "id_a", text_in(a, "id"), "id_b",
                                              text_in(b, "id"), "decision", answer_names[decision->answer],
                                              "by", decision->by, "time", moment, "purpose",
                                              purpose_names[decision->purpose]));
    json_decref(a);
    json_decref(b);
    return result;
}

json_t *listing_decisions(struct store *store, const struct state *state, struct error *error)
{
    struct ledger ledger = {0};
    json_t *list = json_array();
    int result = decisions_load(store, state->records, &ledger, error);
    array_sort(&ledger.decisions, oldest_first);
    for (size_t i = 0; i < ledger.decisions.count && !result; i++)
        result = add_decision(store, &state->schema, &ledger.decisions.items[i], list, error);
    ledger_free(&ledger);
    if (!result)
        return list;
    json_decref(list);
    return NULL;
}
