#include "common/containers/block_table.h"

#include <string.h>
#ifdef __x86_64__
#include <immintrin.h>
#endif

#define COUNT_BITS 4
#define COUNT_MASK ((1u << COUNT_BITS) - 1)
/* The table grows at this many entries to a bucket. With more, so many blocks move out that it saves nothing.
 */
#define MOST_MEAN_ENTRIES 11
#define LEAST_BUCKETS 64
/* A table of so many buckets grows by a quarter at a time, and a smaller one doubles. */
#define MANY_BUCKETS (1u << 19)
#define MOST_BUCKETS (1u << 31)

static inline uint32_t entry_count(const struct block_bucket *bucket)
{
    return bucket->state & COUNT_MASK;
}

uint32_t block_bucket_match_portably(const struct block_bucket *bucket, uint32_t base, uint32_t limit,
                                     uint32_t room[BLOCK_ROOM])
{
    uint32_t found = 0, count = entry_count(bucket);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t record = room[found] = bucket->entries[i] - base;
        found += record < limit;
    }
    return found;
}

#ifdef __x86_64__
__attribute__((target("avx512f"))) static uint32_t
match_with_avx512(const struct block_bucket *bucket, uint32_t base, uint32_t limit, uint32_t room[BLOCK_ROOM])
{
    __m512i records = _mm512_sub_epi32(_mm512_loadu_si512(bucket), _mm512_set1_epi32((int)base));
    __mmask16 found = _mm512_mask_cmplt_epu32_mask((__mmask16)((1U << entry_count(bucket)) - 1), records,
                                                   _mm512_set1_epi32((int)limit));
    _mm512_storeu_si512(room, _mm512_maskz_compress_epi32(found, records));
    return (uint32_t)__builtin_popcount(found);
}
#endif

uint32_t block_bucket_match(const struct block_bucket *bucket, uint32_t base, uint32_t limit,
                            uint32_t room[BLOCK_ROOM])
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx512f"))
        return match_with_avx512(bucket, base, limit, room);
#endif
    return block_bucket_match_portably(bucket, base, limit, room);
}

/* Where a key's entries are: in this bucket, each the sum of `base` and a record. */
struct home {
    struct block_bucket *bucket;
    uint32_t base;
};

static inline struct home home_of(const struct block_table *table, uint32_t key)
{
    uint32_t bucket = block_table_bucket_of(table, key);
    return (struct home){&table->buckets[bucket],
                         ((key >> table->ignored_bits) - bucket * table->span) * table->limit};
}

/* The key as the lists and the buckets' filters know it. */
static inline uint32_t heeded(const struct block_table *table, uint32_t key)
{
    return key >> table->ignored_bits << table->ignored_bits;
}

static inline uint32_t filter_bit(uint32_t key)
{
    return 1U << (COUNT_BITS + scale_u32(key * 0x9e3779b1U, 32 - COUNT_BITS));
}

/* The filled slot of a key that has moved out, or NULL. */
static inline struct tag_slot *list_slot(const struct block_table *table, struct home home, uint32_t key)
{
    key = heeded(table, key);
    struct tag_slot *slot =
        home.bucket->state & filter_bit(key) ? block_lists_slot(&table->lists, key) : NULL;
    return slot && slot->value ? slot : NULL;
}

/* Drops the entries that are less than `width` above `first`, and keeps the others' order. */
static void drop_entries(struct block_table *table, struct block_bucket *bucket, uint32_t first,
                         uint32_t width)
{
    uint32_t kept = 0, count = entry_count(bucket);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t entry = bucket->entries[kept] = bucket->entries[i];
        kept += entry - first >= width;
    }
    bucket->state -= count - kept;
    table->entry_count -= count - kept;
}

static void move_out_largest_block(struct block_table *table, struct block_bucket *bucket)
{
    uint32_t members[BLOCK_ROOM], largest = 0, remainder = 0;
    for (uint32_t i = 0; i + largest < BUCKET_ENTRIES; i++) {
        uint32_t candidate = bucket->entries[i] / table->limit;
        uint32_t size = block_bucket_match(bucket, candidate * table->limit, table->limit, members);
        remainder = size > largest ? candidate : remainder;
        largest = max_u32(largest, size);
    }
    uint32_t key = ((uint32_t)(bucket - table->buckets) * table->span + remainder) << table->ignored_bits;
    block_bucket_match(bucket, remainder * table->limit, table->limit, members);
    drop_entries(table, bucket, remainder * table->limit, table->limit);
    bucket->state |= filter_bit(key);

    tag_table_reserve(&table->lists.keys, 1);
    struct tag_slot *slot = block_lists_slot(&table->lists, key);
    tag_table_fill(&table->lists.keys, slot, key, members[0] + 1);
    for (uint32_t i = 1; i < largest; i++)
        block_lists_append(&table->lists, slot, members[i]);
}

static inline void place(struct block_table *table, uint32_t key, uint32_t record)
{
    struct home home = home_of(table, key);
    struct tag_slot *slot = list_slot(table, home, key);
    if (!slot && entry_count(home.bucket) == BUCKET_ENTRIES) {
        move_out_largest_block(table, home.bucket);
        slot = list_slot(table, home, key);
    }
    if (slot) {
        block_lists_append(&table->lists, slot, record);
        return;
    }
    home.bucket->entries[home.bucket->state++ & COUNT_MASK] = home.base + record;
    table->entry_count++;
}

/* A smaller span moves each key to the same bucket or a later one. So the entries can move within the one
 * array, if the last bucket goes first. */
static void grow(struct block_table *table, uint32_t buckets)
{
    const struct block_table old = *table;
    table->span = (uint32_t)(((uint64_t)1 << 32) / buckets);
    table->limit = (uint32_t)(((uint64_t)1 << 32) / table->span);
    table->span_inverse = UINT64_MAX / table->span + 1;
    table->buckets = region_grow_zeroed(old.buckets, block_table_bytes(&old), block_table_bytes(table));
    if (!old.buckets)
        return;
    table->entry_count = 0;
    uint64_t limit_inverse = UINT64_MAX / old.limit + 1;
    for (uint32_t number = (old.limit >> old.ignored_bits) + 1; number--;) {
        const struct block_bucket bucket = table->buckets[number];
        table->buckets[number].state = 0;
        for (uint32_t i = 0; i < entry_count(&bucket); i++) {
            uint32_t remainder = (uint32_t)((unsigned __int128)limit_inverse * bucket.entries[i] >> 64);
            place(table, (number * old.span + remainder) << old.ignored_bits,
                  bucket.entries[i] - remainder * old.limit);
        }
    }
    const struct tag_table *moved = &table->lists.keys;
    for (uint32_t i = 0; i < moved->capacity; i++)
        if (moved->slots[i].value)
            home_of(table, moved->slots[i].tag).bucket->state |= filter_bit(moved->slots[i].tag);
}

static inline void reserve(struct block_table *table, size_t more_entries, uint32_t highest_record)
{
    uint64_t needed = ((table->entry_count + more_entries) << table->ignored_bits) / MOST_MEAN_ENTRIES;
    needed = needed > highest_record ? needed : highest_record;
    if (needed < table->limit || table->limit == MOST_BUCKETS)
        return;
    uint64_t buckets = max_u32(table->limit, LEAST_BUCKETS);
    while (buckets <= needed)
        buckets += buckets >> table->ignored_bits < MANY_BUCKETS ? buckets : buckets / 4;
    grow(table, buckets < MOST_BUCKETS ? (uint32_t)buckets : MOST_BUCKETS);
}

void block_table_free(struct block_table *table)
{
    region_free(table->buckets, block_table_bytes(table));
    block_lists_free(&table->lists);
    *table = (struct block_table){0};
}

void block_table_remove(struct block_table *table, uint32_t key, uint32_t record)
{
    if (record >= table->limit)
        return;
    struct home home = home_of(table, key);
    if (list_slot(table, home, key))
        block_lists_remove(&table->lists, heeded(table, key), record);
    else
        drop_entries(table, home.bucket, home.base + record, 1);
}

struct block block_table_get(const struct block_table *table, uint32_t key, uint32_t room[BLOCK_ROOM])
{
    if (!table->buckets)
        return (struct block){room, 0};
    struct home home = home_of(table, key);
    const struct tag_slot *slot = list_slot(table, home, key);
    return slot ? block_lists_get(&table->lists, slot->value, room)
                : (struct block){room, block_bucket_match(home.bucket, home.base, table->limit, room)};
}

void block_table_prefetch_list(const struct block_table *table, uint32_t key)
{
    const struct tag_slot *slot = table->buckets ? list_slot(table, home_of(table, key), key) : NULL;
    if (slot)
        block_lists_prefetch(&table->lists, slot->value);
}

/* The first loop fills the buckets that have room, and sets the other visits aside. It moves nothing out, so
 * once it has set a key aside it does so with every later visit to that key, which keeps the members in
 * order. */
void block_table_add_all(struct block_table *table, struct block_visit *visits, size_t count)
{
    if (!count)
        return;
    reserve(table, count, visits[count - 1].record);
    tag_table_reserve(&table->lists.keys, 1);
    size_t waiting = 0;
    for (size_t i = 0; i < count; i++) {
        struct block_visit visit = visits[waiting] =
            (struct block_visit){heeded(table, visits[i].key), visits[i].record};
        struct home home = home_of(table, visit.key);
        uint32_t state = home.bucket->state, filled = state & COUNT_MASK;
        bool fits = (filled < BUCKET_ENTRIES) & !(state & filter_bit(visit.key));
        /* No branch could be predicted here. So the entry is always written, and counted only if it fits. In
         * a full bucket it lands on `state`, which is written next. */
        memcpy((char *)home.bucket + filled * sizeof state, &(uint32_t){home.base + visit.record},
               sizeof state);
        home.bucket->state = state + fits;
        waiting += !fits;
    }
    table->entry_count += count - waiting;
    for (size_t i = 0; i < waiting; i++)
        tag_table_prefetch(&table->lists.keys, visits[i].key);
    for (size_t i = 0; i < waiting; i++)
        block_lists_prefetch(&table->lists, block_lists_slot(&table->lists, visits[i].key)->value);
    for (size_t i = 0; i < waiting; i++)
        place(table, visits[i].key, visits[i].record);
}

void block_reader_begin(struct block_reader *reader, const struct block_table *table,
                        const struct block_visit *visits, size_t count)
{
    reader->table = table;
    reader->visits = visits;
    reader->next_visit = reader->next_list = 0;
    struct list_visit *lists = array_reserve(&reader->lists, count + 1);
    size_t found = 0;
    for (size_t i = 0; table->buckets && i < count; i++) {
        lists[found].visit = (uint32_t)i;
        found +=
            (home_of(table, visits[i].key).bucket->state & filter_bit(heeded(table, visits[i].key))) != 0;
    }
    lists[found].visit = UINT32_MAX;
    for (size_t i = 0; i < found; i++)
        tag_table_prefetch(&table->lists.keys, visits[lists[i].visit].key);
    for (size_t i = 0; i < found; i++) {
        lists[i].value = block_lists_slot(&table->lists, heeded(table, visits[lists[i].visit].key))->value;
        block_lists_prefetch(&table->lists, lists[i].value);
    }
}

/* A block is wholly in its bucket or wholly in a list, so one of the two loops finds nothing of it. */
void block_reader_read(struct block_reader *reader, size_t end, uint32_t most, u32_array *members)
{
    const struct block_table *table = reader->table;
    uint32_t *room = array_reserve(members, (end - reader->next_visit) * BLOCK_ROOM);
    for (size_t i = reader->next_visit; table->buckets && i < end; i++) {
        struct block_visit visit = reader->visits[i];
        struct home home = home_of(table, visit.key);
        uint32_t found =
            block_bucket_match(home.bucket, home.base, min_u32(visit.record, table->limit), room);
        if (found > most)
            memmove(room, room + found - most, most * sizeof *room);
        room += min_u32(found, most);
    }
    members->count = (size_t)(room - members->items);
    reader->next_visit = end;

    for (; reader->lists.items[reader->next_list].visit < end; reader->next_list++) {
        struct list_visit list = reader->lists.items[reader->next_list];
        uint32_t lone;
        struct block block = block_lists_get(&table->lists, list.value, &lone);
        while (block.count && block.members[block.count - 1] >= reader->visits[list.visit].record)
            block.count--;
        uint32_t taken = min_u32(block.count, most);
        memcpy(array_extend(members, taken), block.members + block.count - taken, taken * sizeof lone);
    }
}

void block_reader_free(struct block_reader *reader)
{
    array_free(&reader->lists);
}
