#include "redis/clusters.h"

#include <stdio.h>

#include "common/text/text.h"
#include "common/tuples/record.h"
#include "redis/writes.h"

#define POINTERS_PER_COMMAND 4096

void clusters_write(struct buffer *writes, const cluster_pointer_array *pointers)
{
    struct write write = {0};
    bool was_oldest = false;
    for (size_t i = 0; i < pointers->count; i++) {
        struct cluster_pointer pointer = pointers->items[i];
        bool is_oldest = pointer.record == pointer.older;
        if (i % POINTERS_PER_COMMAND == 0 || is_oldest != was_oldest)
            write = write_begin(writes, is_oldest ? WRITE_HDEL : WRITE_HSET, KEY_CLUSTERS);
        was_oldest = is_oldest;
        write_add_number(write, pointer.record);
        if (!is_oldest)
            write_add_number(write, pointer.older);
    }
}

static int refuse_member(uint32_t record, struct error *error)
{
    return error_set(error, STATUS_FAILED, "the stored cluster of record %u is damaged", record);
}

static int load_member(void *context, const char *field, const char *value, struct error *error)
{
    u32_array *oldest = context;
    uint64_t record, older;
    if (!text_to_u64(field, &record) || !text_to_u64(value, &older) || older == record)
        return error_set(error, STATUS_FAILED, "the stored cluster of record %s is damaged", field);
    if (record < oldest->count && older < oldest->count) /* a running topology may have come further */
        oldest->items[record] = (uint32_t)older;
    return 0;
}

int clusters_load(struct store *store, uint64_t records, u32_array *oldest, struct error *error)
{
    for (uint32_t record = 0; record < records; record++)
        array_push(oldest, record);
    if (store_hash_each(store, KEY_CLUSTERS, load_member, oldest, error))
        return -1;
    uint32_t *older = oldest->items;
    for (uint32_t record = 0; record < records; record++) {
        uint32_t root = record;
        for (uint64_t steps = 0; older[root] != root; root = older[root])
            if (++steps > records)
                return refuse_member(record, error);
        for (uint32_t at = record, next; at != root; at = next) {
            next = older[at];
            older[at] = root;
        }
    }
    return 0;
}

/* The way from one record towards the oldest of its cluster. A damaged one could go round for ever. It would
 * come back to `mark`, which moves on ever more seldom. */
struct chain {
    uint32_t *record, mark;
    char field[16];
};

/* Those that have yet to end are moved to the front. */
struct chains {
    struct chain *items;
    size_t unended;
};

static int follow_chain(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    (void)length;
    struct chains *chains = context;
    struct chain chain = chains->items[index];
    uint64_t older;
    if (!value)
        return 0;
    if (!text_to_u64(value, &older) || older > RECORD_MOST_NUMBER || older == chain.mark)
        return refuse_member(*chain.record, error);
    *chain.record = (uint32_t)older;
    chains->items[chains->unended++] = chain;
    return 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): follow_chain writes to `records` */
int clusters_find_oldest(struct store *store, uint32_t *records, size_t count, struct error *error)
{
    struct chains chains = {memory_zeroed(count + 1, sizeof *chains.items), count};
    const char **fields = memory_zeroed(count + 1, sizeof *fields);
    for (size_t i = 0; i < count; i++)
        chains.items[i].record = &records[i];
    int result = 0;
    for (size_t steps = 0; !result && (count = chains.unended); steps++) {
        for (size_t i = 0; i < count; i++) {
            struct chain *chain = &chains.items[i];
            chain->mark = steps & (steps - 1) ? chain->mark : *chain->record;
            snprintf(chain->field, sizeof chain->field, "%u", *chain->record);
            fields[i] = chain->field;
        }
        chains.unended = 0;
        result = store_hash_get_many(store, KEY_CLUSTERS, fields, count, follow_chain, &chains, error);
    }
    free(chains.items);
    free(fields);
    return result;
}
