#include "server/browse.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/base/numbers.h"
#include "query/listing.h"
#include "redis/cluster_ids.h"
#include "report/summary.h"
#include "server/cluster_detail.h"
#include "server/cluster_index.h"
#include "server/cluster_relations.h"

#define USUAL_LIMIT 50
#define MOST_LIMIT 500

struct memory {
    struct record_search search;
    struct cluster_index cluster_index;
    struct stamp cluster_index_stamp;
    struct cluster_detail_tools tools;
    struct cluster_relations relations;
};

static void forget(void *untyped)
{
    struct memory *memory = untyped;
    record_search_free(&memory->search);
    cluster_index_free(&memory->cluster_index);
    cluster_detail_tools_free(&memory->tools);
    cluster_relations_free(&memory->relations);
}

/* With the record search up to date; NULL after an error. */
static struct memory *updated_memory(struct call *call)
{
    struct lane *lane = call->lane;
    struct memory *memory = lane_memory(lane, sizeof *memory, forget);
    return record_search_extend(&memory->search, lane->store, &lane->state, &call->error) ? NULL : memory;
}

/* The cluster index will have at least the first `records` records. */
static int refresh_cluster_index(struct call *call, struct memory *memory, size_t records)
{
    struct lane *lane = call->lane;
    if (!stamp_is_stale(&memory->cluster_index_stamp, lane) && records <= memory->cluster_index.oldest.count)
        return 0;
    double began = clock_seconds();
    cluster_index_free(&memory->cluster_index);
    memory->relations.is_current = false;
    if (record_search_sweep(&memory->search, lane->store, &lane->state, &call->error) ||
        cluster_index_load(&memory->cluster_index, lane->store, &lane->state, &memory->search, &call->error))
        return -1;
    memory->cluster_index_stamp = stamp_make(lane, began);
    return 0;
}

static json_t *fetch(struct call *call, uint32_t record)
{
    return listing_record(call->lane->store, &call->lane->state.schema, record, &call->error);
}

/* The live record that has the id, or NULL after an error. One that seems deleted may have been
 * replaced a moment ago, so then it looks again. */
static json_t *fetch_by_id(struct call *call, const char *id, uint32_t *number)
{
    for (uint32_t deleted = NO_RECORD;; deleted = *number) {
        const struct memory *memory = updated_memory(call);
        if (!memory)
            return NULL;
        if ((*number = record_search_find(&memory->search, id)) == deleted)
            break;
        json_t *record = fetch(call, *number);
        if (!record || *text_in(record, "id"))
            return record;
        json_decref(record);
        if (lane_refresh(call->lane, call->service, &call->error))
            return NULL;
    }
    call_fail(call, CODE_NOT_FOUND, "no record has the id \"%s\"", id);
    return NULL;
}

static int add_cluster_id(struct call *call, json_t *record, uint32_t number)
{
    if (!topology_has(call->service->run->topology, BOLT_CLUSTERS))
        return json_object_set_new(record, "cluster_id", json_null());
    struct text_list ids = {0};
    int result = cluster_ids_fetch(call->lane->store, &call->lane->state, &(u32_array){&number, 1, 0}, &ids,
                                   &call->error);
    if (!result)
        json_object_set_new(record, "cluster_id", json_string(ids.items[0]));
    text_list_free(&ids);
    return result;
}

int browse_record(struct call *call)
{
    uint32_t number;
    const char *id;
    call->reply = call_text(call, "id", &id) ? NULL : fetch_by_id(call, id, &number);
    return call->reply ? add_cluster_id(call, call->reply, number) : -1;
}

/* Passes over a record that has been deleted. */
static int add_found(struct call *call, struct memory *memory, uint32_t number, json_t *found)
{
    json_t *record = refresh_cluster_index(call, memory, number + 1) ? NULL : fetch(call, number);
    if (!record)
        return -1;
    uint32_t oldest = memory->cluster_index.oldest.items[number];
    json_object_set_new(record, "cluster_size", json_integer(memory->cluster_index.sizes.items[oldest]));
    int result = add_cluster_id(call, record, number);
    if (*text_in(record, "id"))
        json_array_append(found, record);
    json_decref(record);
    return result;
}

/* Adds one more than the limit, if there are so many. `named` has been added already. */
static int add_all_found(struct call *call, struct memory *memory, const struct search_query *query,
                         bool forgives, uint32_t named, size_t limit, json_t *found)
{
    for (uint32_t next = 0; json_array_size(found) <= limit; next++) {
        if ((next = record_search_next(&memory->search, query, forgives, next)) == NO_RECORD)
            break;
        if (next != named && add_found(call, memory, next, found))
            return -1;
    }
    return 0;
}

int browse_search(struct call *call)
{
    const char *text,
        *exact = json_object_get(call->query, "exact") ? text_in(call->query, "exact") : "false";
    uint64_t limit = USUAL_LIMIT;
    struct memory *memory;
    if (strcmp(exact, "true") && strcmp(exact, "false"))
        return call_fail(call, CODE_BAD_REQUEST, "exact must be true or false");
    if (call_text(call, "q", &text) || call_number(call, "limit", 1, MOST_LIMIT, &limit) ||
        !(memory = updated_memory(call)))
        return -1;
    struct search_query query;
    search_query_open(&query, text);
    json_t *found = json_array();
    uint32_t named = record_search_find(&memory->search, text);
    bool fails = (named != NO_RECORD && add_found(call, memory, named, found)) ||
                 add_all_found(call, memory, &query, false, named, limit, found);
    bool forgives = !fails && !json_array_size(found) && !strcmp(exact, "false");
    fails |= forgives && add_all_found(call, memory, &query, true, named, limit, found);
    bool more = !json_array_remove(found, limit);
    call->reply = json_pack("{so sb sb}", "records", found, "more", more, "misspelt",
                            forgives && json_array_size(found));
    search_query_close(&query);
    return fails ? -1 : 0;
}

int browse_clusters(struct call *call)
{
    uint64_t offset = 0, limit = USUAL_LIMIT;
    const char *sort = json_object_get(call->query, "sort") ? text_in(call->query, "sort") : "size";
    if (strcmp(sort, "size") && strcmp(sort, "doubt"))
        return call_fail(call, CODE_BAD_REQUEST, "sort must be size or doubt");
    struct memory *memory;
    if (call_require_clusters(call) || call_number(call, "offset", 0, UINT32_MAX, &offset) ||
        call_number(call, "limit", 1, MOST_LIMIT, &limit) || !(memory = updated_memory(call)) ||
        refresh_cluster_index(call, memory, 0))
        return -1;
    const cluster_index_entries *all =
        strcmp(sort, "size") ? &memory->cluster_index.by_doubt : &memory->cluster_index.by_size;
    json_t *page = json_array();
    call->reply = json_pack("{sI so}", "total", (json_int_t)all->count, "clusters", page);
    for (size_t i = offset; i < min_size(all->count, offset + limit); i++) {
        const struct cluster_index_entry *entry = &all->items[i];
        json_t *oldest = fetch(call, entry->oldest);
        if (!oldest)
            return -1;
        if (*text_in(oldest, "id"))
            json_array_append_new(page, json_pack("{so si so? sO}", "cluster_id",
                                                  cluster_index_id(&memory->cluster_index, entry->oldest,
                                                                   text_in(oldest, "id")),
                                                  "size", (int)entry->size, "weakest_score",
                                                  isinf(entry->weakest) ? NULL : json_real(entry->weakest),
                                                  "values", json_object_get(oldest, "values")));
        json_decref(oldest);
    }
    return 0;
}

/* Finds a record of the cluster that has the stable id, or that it was merged into. */
static int find_by_stable_id(struct call *call, struct memory *memory, const char *text, uint32_t *number)
{
    uint64_t id = cluster_id_parse(text);
    if (id > memory->cluster_index.last_id && id <= call->lane->state.last_id)
        memory->cluster_index_stamp = (struct stamp){0};
    if (refresh_cluster_index(call, memory, 0) || cluster_ids_follow(call->lane->store, &id, &call->error))
        return -1;
    if ((*number = cluster_index_find(&memory->cluster_index, id)) != NO_RECORD)
        return 0;
    return call_fail(call, CODE_NOT_FOUND,
                     id != NO_CLUSTER_ID && id <= call->lane->state.last_id
                         ? "all the records of the cluster \"%s\" have been deleted"
                         : "no cluster has the id \"%s\"",
                     text);
}

/* Finds a record of the cluster that the request names, and brings the cluster index up to it. `id` is a
 * record's if there is one, and otherwise a cluster's, which `cluster_id` always is. */
static int find_cluster(struct call *call, struct memory *memory, uint32_t *number)
{
    const char *name = json_object_get(call->query, "cluster_id") ? "cluster_id" : "id", *id;
    if (call_text(call, name, &id))
        return -1;
    bool has_stable_ids = call->lane->state.has_stable_ids;
    if (has_stable_ids && strcmp(name, "id"))
        return find_by_stable_id(call, memory, id, number);
    json_t *record = fetch_by_id(call, id, number);
    if (record) {
        json_decref(record);
        return refresh_cluster_index(call, memory, *number + 1);
    }
    if (call->code != CODE_NOT_FOUND || !has_stable_ids || cluster_id_parse(id) == NO_CLUSTER_ID)
        return -1;
    call->code = 0;
    return find_by_stable_id(call, memory, id, number);
}

int browse_cluster(struct call *call)
{
    uint32_t number;
    struct memory *memory;
    if (call_require_clusters(call) || !(memory = updated_memory(call)) ||
        find_cluster(call, memory, &number))
        return -1;
    uint32_t oldest = memory->cluster_index.oldest.items[number];
    if (!(call->reply = cluster_detail_make(call, &memory->tools, &memory->cluster_index, oldest)))
        return -1;
    return call->service->run->topology->config.related
               ? cluster_relations_describe(call, &memory->relations, &memory->cluster_index,
                                            memory->search.is_dead.items, oldest, call->reply)
               : 0;
}

int browse_decisions(struct call *call)
{
    json_t *decisions = listing_decisions(call->lane->store, &call->lane->state, NULL, &call->error);
    return decisions && (call->reply = json_pack("{so}", "decisions", decisions)) ? 0 : -1;
}
