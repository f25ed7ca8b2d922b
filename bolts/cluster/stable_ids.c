#include "bolts/cluster/stable_ids.h"

#include "common/base/heartbeat.h"
#include "common/base/numbers.h"
#include "common/tuples/event.h"
#include "redis/writes.h"

int stable_ids_restore(struct stable_ids *ids, struct store *store, uint32_t records, struct error *error)
{
    uint64_t pending, unbuilt;
    if (store_hash_get_number(store, KEY_META, LAST_ID_FIELD, &ids->last_id, error) ||
        store_hash_get_number(store, KEY_META, BASELINE_LAST_ID_FIELD, &ids->baseline_last_id, error) ||
        store_hash_get_number(store, KEY_META, PENDING_IDS_FIELD, &pending, error) ||
        store_hash_get_number(store, KEY_META, "unbuilt", &unbuilt, error) ||
        cluster_ids_load(store, records + unbuilt, &ids->carried, error))
        return -1;
    ids->stored_last_id = ids->last_id;
    ids->stored = ids->announced = (uint32_t)ids->carried.count;
    ids->pending = (enum pending_ids)pending;
    return 0;
}

void stable_ids_free(struct stable_ids *ids)
{
    array_free(&ids->carried);
    array_free(&ids->touched);
    array_free(&ids->released);
}

/* A new record carries no id, so a large cluster is not walked for each that joins it. */
void stable_ids_touch(struct stable_ids *ids, uint32_t record)
{
    if (record < ids->carried.count && ids->carried.items[record] != NO_CLUSTER_ID)
        array_push(&ids->touched, record);
}

static json_t *id_to_json(uint64_t id)
{
    return json_string(cluster_id_format(id).text);
}

/* `kind` is "record" or "move". */
static void announce(const struct stable_ids *ids, const char *kind, uint32_t record, struct id_outlet outlet)
{
    if (outlet.record_ids)
        event_append(&outlet.output->parts[PART_EVENTS],
                     json_pack("{ss ss so}", "event", kind, "id", text_pool_get(outlet.record_ids, record),
                               "cluster_id", id_to_json(ids->carried.items[record])));
}

static void end_pending(struct stable_ids *ids, struct batch *output)
{
    ids->pending = PENDING_NONE;
    write_add_text(write_begin(&output->parts[PART_WRITES], WRITE_HDEL, KEY_META), PENDING_IDS_FIELD);
}

/* A record's new version has its age, and takes over the id that it carried. */
static void hand_over(struct stable_ids *ids, const struct forest *forest, const struct batch *input)
{
    u64_array by_age = {0};
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++) {
        uint32_t record = BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i];
        array_push(&by_age, (uint64_t)ages_of(&forest->ages, record) << 32 | record);
        array_push(&ids->released, ids->carried.items[record]);
    }
    sort_u64(by_age.items, by_age.count);
    for (size_t i = 0; by_age.count && i < BATCH_COUNT(input, PART_AGES, struct aged_record); i++) {
        struct aged_record update = BATCH_ITEMS(input, PART_AGES, struct aged_record)[i];
        size_t place = count_below_u64(by_age.items, by_age.count, (uint64_t)update.age << 32);
        if (place == by_age.count || by_age.items[place] >> 32 != update.age)
            continue;
        ids->carried.items[update.record] = ids->carried.items[(uint32_t)by_age.items[place]];
        ids->held_until = max_u32(ids->held_until, update.record + 1);
        stable_ids_touch(ids, update.record);
    }
    array_free(&by_age);
}

void stable_ids_begin_piece(struct stable_ids *ids, const struct forest *forest, const struct batch *input)
{
    while (ids->carried.count < (size_t)input->header.first_record + input->header.record_count)
        array_push(&ids->carried, NO_CLUSTER_ID);
    hand_over(ids, forest, input);
}

/* The records of one cluster that carry one id. */
struct claim {
    uint64_t id;
    uint32_t cluster;   /* its place among the changed clusters */
    uint32_t size, age; /* of the oldest of them */
};

struct settlement {
    struct stable_ids *ids;
    struct forest *forest;
    struct id_outlet outlet;
    u32_array clusters; /* the changed ones, by their oldest records, ascending */
    u64_array awarded;  /* for each of those, its id */
    /* By id, and the best first. Each released id has one of size 0, which is the best only if no record
     * carries that id any longer. */
    ARRAY(struct claim) claims;
};

static void list_changed_clusters(struct settlement *settlement)
{
    const u32_array *touched = &settlement->ids->touched;
    u32_array *clusters = &settlement->clusters;
    for (size_t i = 0; i < touched->count; i++)
        if (!forest_flags(settlement->forest, touched->items[i])->is_deleted)
            array_push(clusters, forest_oldest(settlement->forest, touched->items[i]));
    if (!clusters->count)
        return;
    sort_u32(clusters->items, clusters->count);
    clusters->count = unique_u32(clusters->items, clusters->count);
}

/* Adds `claim` to the last of the claims if it is of the same id and cluster, and otherwise after it. */
static void add_claim(struct settlement *settlement, struct claim claim)
{
    size_t count = settlement->claims.count;
    struct claim *last = count ? &settlement->claims.items[count - 1] : NULL;
    if (last && last->id == claim.id && last->cluster == claim.cluster) {
        last->size += claim.size;
        last->age = min_u32(last->age, claim.age);
    } else {
        array_push(&settlement->claims, claim);
    }
}

static int by_id_then_cluster(const void *a, const void *b)
{
    const struct claim *x = a, *y = b;
    if (x->id != y->id)
        return x->id < y->id ? -1 : 1;
    return (x->cluster > y->cluster) - (x->cluster < y->cluster);
}

static int by_id_then_best(const void *a, const void *b)
{
    const struct claim *x = a, *y = b;
    if (x->id != y->id)
        return x->id < y->id ? -1 : 1;
    return x->size != y->size ? (x->size < y->size) - (x->size > y->size)
                              : (x->age > y->age) - (x->age < y->age);
}

static void gather_claims(struct settlement *settlement)
{
    const struct stable_ids *ids = settlement->ids;
    for (uint32_t cluster = 0; cluster < settlement->clusters.count; cluster++) {
        FOREST_EACH(member, settlement->forest, settlement->clusters.items[cluster])
        {
            if (ids->carried.items[member] != NO_CLUSTER_ID)
                add_claim(settlement, (struct claim){ids->carried.items[member], cluster, 1,
                                                     ages_of(&settlement->forest->ages, member)});
        }
    }
    for (size_t i = 0; i < ids->released.count; i++)
        add_claim(settlement, (struct claim){ids->released.items[i], UINT32_MAX, 0, 0});
    array_sort(&settlement->claims, by_id_then_cluster);
    size_t count = settlement->claims.count;
    settlement->claims.count = 0;
    for (size_t i = 0; i < count; i++)
        add_claim(settlement, settlement->claims.items[i]);
    array_sort(&settlement->claims, by_id_then_best);
}

static bool is_best(const struct settlement *settlement, size_t claim)
{
    return !claim || settlement->claims.items[claim].id != settlement->claims.items[claim - 1].id;
}

static void award_ids(struct settlement *settlement)
{
    size_t count = settlement->clusters.count;
    uint64_t *awarded = memset(array_extend(&settlement->awarded, count), 0, count * sizeof *awarded);
    for (size_t i = 0; i < settlement->claims.count; i++) {
        struct claim claim = settlement->claims.items[i];
        if (is_best(settlement, i) && claim.size && awarded[claim.cluster] == NO_CLUSTER_ID)
            awarded[claim.cluster] = claim.id;
    }
    for (size_t cluster = 0; cluster < count; cluster++)
        if (awarded[cluster] == NO_CLUSTER_ID)
            awarded[cluster] = ++settlement->ids->last_id;
}

/* The best piece is listed under the id that was split, though a `merge` may follow. */
static void announce_splits(const struct settlement *settlement)
{
    const struct claim *claims = settlement->claims.items;
    for (size_t first = 0, end = 1; first < settlement->claims.count; first = end++) {
        json_t *pieces = NULL;
        for (; end < settlement->claims.count && !is_best(settlement, end); end++) {
            if (!claims[end].size)
                continue;
            pieces = pieces ? pieces : json_pack("[o]", id_to_json(claims[first].id));
            json_array_append_new(pieces, id_to_json(settlement->awarded.items[claims[end].cluster]));
        }
        if (pieces)
            event_append(&settlement->outlet.output->parts[PART_EVENTS],
                         json_pack("{ss so so}", "event", "split", "cluster_id", id_to_json(claims[first].id),
                                   "into", pieces));
    }
}

static void note_change(const struct settlement *settlement, struct succession succession)
{
    if (succession.id <= settlement->ids->baseline_last_id)
        successions_write(&settlement->outlet.output->parts[PART_WRITES], KEY_CHANGED_IDS, succession);
}

static void retire_ids(const struct settlement *settlement)
{
    struct batch *output = settlement->outlet.output;
    for (size_t i = 0; i < settlement->claims.count; i++) {
        struct claim claim = settlement->claims.items[i];
        uint64_t successor = claim.size ? settlement->awarded.items[claim.cluster] : NO_CLUSTER_ID;
        if (!is_best(settlement, i) || successor == claim.id)
            continue;
        note_change(settlement, (struct succession){claim.id, successor});
        if (successor == NO_CLUSTER_ID)
            continue;
        successions_write(&output->parts[PART_WRITES], KEY_MERGED_IDS,
                          (struct succession){claim.id, successor});
        if (settlement->outlet.record_ids)
            event_append(&output->parts[PART_EVENTS],
                         json_pack("{ss so so}", "event", "merge", "cluster_id", id_to_json(successor),
                                   "merged_id", id_to_json(claim.id)));
    }
}

static void move_records(const struct settlement *settlement)
{
    struct stable_ids *ids = settlement->ids;
    u32_array moved = {0};
    for (size_t cluster = 0; cluster < settlement->clusters.count; cluster++) {
        uint64_t id = settlement->awarded.items[cluster];
        size_t moved_before = moved.count;
        FOREST_EACH(member, settlement->forest, settlement->clusters.items[cluster])
        {
            if (ids->carried.items[member] == id || ids->carried.items[member] == NO_CLUSTER_ID)
                continue;
            ids->carried.items[member] = id;
            array_push(&moved, member);
        }
        if (moved.count > moved_before)
            note_change(settlement, (struct succession){id, id});
    }
    sort_u32(moved.items, moved.count);
    for (size_t i = 0; i < moved.count; i++) {
        uint32_t record = moved.items[i];
        if (record < ids->announced)
            announce(ids, "move", record, settlement->outlet);
        if (record >= ids->stored)
            continue;
        struct write write =
            write_begin(&settlement->outlet.output->parts[PART_WRITES], WRITE_LSET, KEY_CLUSTER_IDS);
        write_add_number(write, record);
        write_add_number(write, ids->carried.items[record]);
    }
    array_free(&moved);
}

static void settle_changes(struct stable_ids *ids, struct forest *forest, struct id_outlet outlet)
{
    heartbeat();
    struct settlement settlement = {ids, forest, .outlet = outlet};
    list_changed_clusters(&settlement);
    gather_claims(&settlement);
    award_ids(&settlement);
    if (outlet.record_ids)
        announce_splits(&settlement);
    retire_ids(&settlement);
    move_records(&settlement);
    ids->touched.count = ids->released.count = 0;
    array_free(&settlement.clusters);
    array_free(&settlement.awarded);
    array_free(&settlement.claims);
}

/* The batch's `delete` events go out before all of these, so its deletions must have been applied. */
static void announce_first_ids(struct stable_ids *ids, const struct forest *forest, struct id_outlet outlet)
{
    for (uint32_t record = 0; record < ids->announced; record++)
        if (!forest_flags(forest, record)->is_deleted)
            announce(ids, "move", record, outlet);
    end_pending(ids, outlet.output);
}

void stable_ids_settle(struct stable_ids *ids, struct forest *forest, uint32_t arrived,
                       struct id_outlet outlet)
{
    if (ids->pending == PENDING_REBUILD || arrived < ids->held_until)
        return;
    if (ids->pending == PENDING_ANNOUNCEMENT && !batch_has(outlet.output, BATCH_REPLAY))
        announce_first_ids(ids, forest, outlet);
    if (ids->touched.count || ids->released.count)
        settle_changes(ids, forest, outlet);
    for (; ids->announced < arrived; ids->announced++) {
        uint32_t record = ids->announced;
        if (forest_flags(forest, record)->is_deleted)
            continue;
        uint64_t *of_oldest = &ids->carried.items[forest_oldest(forest, record)];
        if (*of_oldest == NO_CLUSTER_ID)
            *of_oldest = ++ids->last_id;
        ids->carried.items[record] = *of_oldest;
        announce(ids, "record", record, outlet);
    }
}

/* The score bolt makes its last model of a rebuild in the batch with BATCH_SETTLE. The events from before the
 * rebuild are void, so every record is announced again. */
static void end_rebuild(struct stable_ids *ids, const struct forest *forest, struct batch *output)
{
    ids->touched.count = ids->announced = 0;
    for (uint32_t record = 0; record < forest_count(forest); record++)
        stable_ids_touch(ids, record);
    end_pending(ids, output);
}

void stable_ids_end_batch(struct stable_ids *ids, struct forest *forest, struct id_outlet outlet)
{
    struct buffer *writes = &outlet.output->parts[PART_WRITES];
    if (ids->pending == PENDING_REBUILD && batch_has(outlet.output, BATCH_SETTLE))
        end_rebuild(ids, forest, outlet.output);
    stable_ids_settle(ids, forest, forest_count(forest), outlet);
    if (ids->stored < ids->carried.count) {
        struct write write = write_begin(writes, WRITE_RPUSH, KEY_CLUSTER_IDS);
        while (ids->stored < ids->carried.count)
            write_add_number(write, ids->carried.items[ids->stored++]);
    }
    if (ids->stored_last_id < ids->last_id)
        write_number_field(writes, KEY_META, LAST_ID_FIELD, ids->stored_last_id = ids->last_id);
}
