#include "server/cluster_detail.h"

#include "common/base/numbers.h"
#include "query/listing.h"
#include "query/stored_model.h"
#include "redis/rows.h"
#include "report/deletion_columns.h"

#define MOST_RECORDS 1000
#define MOST_LINKS 5000

void cluster_detail_tools_free(struct cluster_detail_tools *tools)
{
    if (!tools->merger)
        return;
    merger_close(tools->merger);
    model_close(&tools->model);
    tools->merger = NULL;
}

struct study {
    struct merger *merger;
    const struct state *state;
};

static int study_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    const struct study *study = context;
    merger_study(study->merger, record->fields, state_origin_of(study->state, record->number)->input);
    return 0;
}

static int refresh_tools(struct call *call, struct cluster_detail_tools *tools)
{
    struct lane *lane = call->lane;
    const struct merge_settings *settings = &call->service->run->topology->config.merge;
    uint64_t digest;
    if (lane_model_digest(lane, &digest, &call->error))
        return -1;
    if (tools->merger && digest == tools->model_digest && lane->state.inputs == tools->inputs)
        return 0;
    cluster_detail_tools_free(tools);
    tools->model_digest = digest;
    tools->inputs = lane->state.inputs;
    model_open(&tools->model, &lane->state.schema);
    if ((digest && stored_model_read(lane->store, &lane->state, &tools->model, &call->error)) ||
        !(tools->merger = merger_open(settings, &tools->model, &call->error))) {
        model_close(&tools->model);
        return -1;
    }
    return merger_must_study(tools->merger, tools->inputs)
               ? rows_each_record(lane->store, &lane->state.schema, 0, lane->state.records, study_record,
                                  &(struct study){tools->merger, &lane->state}, &call->error)
               : 0;
}

/* The cluster's records that are still there, oldest first. */
struct gathering {
    const struct state *state;
    ARRAY(struct member) members;
    struct text_pool texts; /* each one's id and fields */
    ARRAY(const char *) cells;
    json_t *shown;
};

static int gather_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct gathering *gathering = context;
    const struct schema *schema = &gathering->state->schema;
    if (!*record->id)
        return 0;
    const struct origin *origin = state_origin_of(gathering->state, record->number);
    array_push(&gathering->members,
               {record->number, NULL, NULL, origin->input_name, origin->input, origin->is_reference});
    text_pool_add(&gathering->texts, record->id, strlen(record->id));
    for (size_t field = 0; field < schema->names.count; field++)
        text_pool_add(&gathering->texts, record->fields[field], strlen(record->fields[field]));
    if (gathering->members.count <= MOST_RECORDS)
        json_array_append_new(gathering->shown, listing_describe(schema, record));
    return 0;
}

static int gather(struct call *call, const struct cluster_index *cluster_index, uint32_t oldest,
                  struct gathering *gathering)
{
    const struct schema *schema = &gathering->state->schema;
    for (uint32_t record = oldest; record != NO_RECORD; record = cluster_index->next.items[record])
        if (rows_each_record(call->lane->store, schema, record, 1, gather_record, gathering, &call->error))
            return -1;
    for (uint32_t i = 0; i < text_pool_count(&gathering->texts); i++)
        array_push(&gathering->cells, text_pool_get(&gathering->texts, i));
    for (size_t i = 0; i < gathering->members.count; i++) {
        const char **cells = gathering->cells.items + i * (schema->names.count + 1);
        gathering->members.items[i].id = *cells;
        gathering->members.items[i].fields = cells + 1;
    }
    return gathering->members.count
               ? 0
               : error_set(&call->error, STATUS_RETRY, "the cluster has just changed; ask again");
}

/* NULL unless the record is among those that are shown. */
static const char *shown_id(const struct gathering *gathering, uint32_t record)
{
    for (size_t i = 0; i < min_size(gathering->members.count, MOST_RECORDS); i++)
        if (gathering->members.items[i].number == record)
            return gathering->members.items[i].id;
    return NULL;
}

static json_t *list_links(const struct gathering *gathering, const struct cluster_index *cluster_index,
                          uint32_t oldest)
{
    match_array links = {0};
    cluster_index_links(cluster_index, oldest, &links);
    json_t *list = json_array();
    for (size_t i = 0; i < links.count && json_array_size(list) < MOST_LINKS; i++) {
        const struct match *link = &links.items[i];
        const char *a = shown_id(gathering, link->earlier), *b = shown_id(gathering, link->later);
        const struct decision *decision = ledger_find(&cluster_index->decisions, link->earlier, link->later);
        if (a && b)
            json_array_append_new(list,
                                  json_pack("{ss ss sf ss?}", "id_a", a, "id_b", b, "score", link->score,
                                            "decision", decision ? answer_names[decision->answer] : NULL));
    }
    array_free(&links);
    return list;
}

static json_t *by_column(const struct state *state, const char *const *values)
{
    const struct schema *schema = &state->schema;
    struct deletion_columns unmerged;
    deletion_columns_find(&unmerged, state);
    json_t *object = json_object();
    for (size_t field = 0; field < schema->names.count; field++)
        if (field != schema->truth && !unmerged.has[field])
            json_object_set_new(object, schema->names.items[field], json_string(values[field]));
    return object;
}

json_t *cluster_detail_make(struct call *call, struct cluster_detail_tools *tools,
                            const struct cluster_index *cluster_index, uint32_t oldest)
{
    const struct state *state = &call->lane->state;
    struct gathering gathering = {state, .shown = json_array()};
    json_t *detail = NULL;
    if (!refresh_tools(call, tools) && !gather(call, cluster_index, oldest, &gathering)) {
        const struct member *members = gathering.members.items;
        const struct merged *merged = merger_merge(tools->merger, members, gathering.members.count);
        detail = json_pack("{so sI sO so so so}", "cluster_id",
                           cluster_index_id(cluster_index, oldest, members->id), "size",
                           (json_int_t)gathering.members.count, "records", gathering.shown, "merged",
                           by_column(state, merged->values), "sources", by_column(state, merged->sources),
                           "links", list_links(&gathering, cluster_index, oldest));
    }
    json_decref(gathering.shown);
    array_free(&gathering.members);
    array_free(&gathering.cells);
    text_pool_free(&gathering.texts);
    return detail;
}
