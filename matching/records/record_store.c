#include "matching/records/record_store.h"

void record_store_free(struct record_store *store)
{
    buffer_free(&store->cells);
    array_free(&store->places);
    array_free(&store->firsts);
    array_free(&store->inputs);
    *store = (struct record_store){0};
}

void record_store_add(struct record_store *store, bool is_live, uint32_t input)
{
    if (!store->inputs.count || store->inputs.items[store->inputs.count - 1] != input) {
        array_push(&store->firsts, record_store_count(store));
        array_push(&store->inputs, input);
    }
    array_push(&store->places, is_live ? RECORD_LIVE : 0);
    store->live_count += is_live;
}

void record_store_hold(struct record_store *store, uint32_t record, packed_record cells, size_t size)
{
    store->places.items[record] = (uint64_t)store->cells.size << RECORD_FLAG_BITS | RECORD_LIVE | RECORD_HELD;
    memcpy(buffer_reserve(&store->cells, size + PACKED_SLACK), cells, size);
    store->cells.size += size;
}

void record_store_release(struct record_store *store, uint32_t record)
{
    if (record_is(store, record, RECORD_HELD))
        memset((void *)record_store_get(store, record), 0,
               packed_size(record_store_get(store, record), store->fact_count));
    store->places.items[record] &= RECORD_LIVE;
}

void record_store_delete(struct record_store *store, uint32_t record)
{
    record_store_release(store, record);
    store->live_count -= record_is(store, record, RECORD_LIVE);
    store->places.items[record] = 0;
}

void record_store_clear(struct record_store *store, uint32_t fact_count)
{
    buffer_free(&store->cells);
    for (size_t record = 0; record < store->places.count; record++)
        store->places.items[record] &= RECORD_LIVE;
    store->fact_count = fact_count;
}

static size_t stretches_up_to(const struct record_store *store, uint32_t record)
{
    return count_below_u32(store->firsts.items, store->firsts.count, record + 1);
}

struct stretch record_store_stretch(const struct record_store *store, uint32_t record)
{
    size_t next = stretches_up_to(store, record);
    return (struct stretch){store->firsts.items[next - 1], next < store->firsts.count
                                                               ? store->firsts.items[next]
                                                               : record_store_count(store)};
}

uint32_t record_store_input(const struct record_store *store, uint32_t record)
{
    return store->inputs.items[stretches_up_to(store, record) - 1];
}
