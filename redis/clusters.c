#include "redis/clusters.h"

#include "common/text.h"
#include "redis/writes.h"

void clusters_write(struct buffer *writes, uint32_t record, uint32_t older)
{
    struct write write = write_begin(writes, record == older ? WRITE_HDEL : WRITE_HSET, KEY_CLUSTERS);
    write_add_number(write, record);
    if (record != older)
        write_add_number(write, older);
}

static int load_member(void *context, const char *field, const char *value, struct error *error)
{
    u32_array *oldest = context;
    uint64_t record, older;
    if (!text_to_u64(field, &record) || !text_to_u64(value, &older) || older >= record)
        return error_set(error, STATUS_FAILED, "the stored cluster of record %s is damaged", field);
    if (record < oldest->count) /* a running topology may have come further */
        oldest->items[record] = (uint32_t)older;
    return 0;
}

int clusters_load(struct store *store, uint64_t records, u32_array *oldest, struct error *error)
{
    for (uint32_t record = 0; record < records; record++)
        array_push(oldest, record);
    if (store_hash_each(store, KEY_CLUSTERS, load_member, oldest, error))
        return -1;
    for (size_t record = 0; record < records; record++)
        oldest->items[record] = oldest->items[oldest->items[record]];
    return 0;
}
