#include "query/listing.h"

#include <time.h>

#include "common/base/json_members.h"
#include "redis/decisions.h"
#include "redis/rows.h"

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

struct decided_records {
    const struct schema *schema;
    struct text_list ids;
    json_t *values;
};

static int take_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct decided_records *decided = context;
    text_list_add(&decided->ids, record->id);
    if (!decided->values || json_object_get(decided->values, record->id))
        return 0;
    json_t *described = listing_describe(decided->schema, record);
    json_object_set(decided->values, record->id, json_object_get(described, "values"));
    json_decref(described);
    return 0;
}

static json_t *describe_decision(const struct decision *decision, const char *id_a, const char *id_b)
{
    char moment[32] = "";
    struct tm parts;
    if (gmtime_r(&(time_t){(time_t)decision->time}, &parts))
        strftime(moment, sizeof moment, LISTING_TIME_FORMAT, &parts);
    return json_pack("{ss ss ss ss ss ss}", "id_a", id_a, "id_b", id_b, "decision",
                     answer_names[decision->answer], "by", decision->by, "time", moment, "purpose",
                     purpose_names[decision->purpose]);
}

json_t *listing_decisions(struct store *store, const struct state *state, json_t *values, struct error *error)
{
    struct ledger ledger = {0};
    u32_array records = {0};
    struct decided_records decided = {&state->schema, .values = values};
    int result = decisions_load(store, state->records, &ledger, error);
    size_t answered = 0;
    for (size_t i = 0; i < ledger.decisions.count; i++)
        if (ledger.decisions.items[i].answer != ANSWER_NONE)
            ledger.decisions.items[answered++] = ledger.decisions.items[i];
    ledger.decisions.count = answered;
    array_sort(&ledger.decisions, oldest_first);
    for (size_t i = 0; i < ledger.decisions.count; i++) {
        array_push(&records, ledger.decisions.items[i].earlier);
        array_push(&records, ledger.decisions.items[i].later);
    }
    json_t *list = result || rows_pick_records(store, &state->schema, &records, take_record, &decided, error)
                       ? NULL
                       : json_array();
    for (size_t i = 0; list && i < ledger.decisions.count; i++) {
        const char *id_a = decided.ids.items[2 * i], *id_b = decided.ids.items[2 * i + 1];
        if (*id_a && *id_b) /* or one has been deleted since */
            json_array_append_new(list, describe_decision(&ledger.decisions.items[i], id_a, id_b));
    }
    ledger_free(&ledger);
    array_free(&records);
    text_list_free(&decided.ids);
    return list;
}
