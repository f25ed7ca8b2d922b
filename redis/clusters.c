#include "redis/clusters.h"

#include <stdio.h>

#include "common/text/text.h"
#include "common/tuples/record.h"
#include "redis/writes.h"

void clusters_write(struct buffer *writes, uint32_t record, uint32_t older)
{
    struct write write = write_begin(writes, record == older ? WRITE_HDEL : WRITE_HSET, KEY_CLUSTERS);
    write_add_number(write, record);
    if (record != older)
        write_add_number(write, older);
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

static int follow_member(void *context, size_t index, const char *value, size_t length, struct error *error)
{
    (void)index, (void)length;
    uint32_t *record = context;
    uint64_t older = *record;
    if (value && (!text_to_u64(value, &older) || older > RECORD_MOST_NUMBER))
        return refuse_member(*record, error);
    *record = (uint32_t)older;
    return 0;
}

int clusters_find_oldest(struct store *store, uint32_t *record, struct error *error)
{
    /* A damaged chain could go round for ever. It would come back to `mark`, which moves on ever more seldom.
     */
    for (uint32_t asked = NO_RECORD, mark = NO_RECORD, steps = 0; asked != *record; steps++) {
        if (*record == mark)
            return refuse_member(mark, error);
        mark = steps & (steps - 1) ? mark : *record;
        char field[16];
        snprintf(field, sizeof field, "%u", asked = *record);
        if (store_hash_get_many(store, KEY_CLUSTERS, &(const char *){field}, 1, follow_member, record, error))
            return -1;
    }
    return 0;
}
