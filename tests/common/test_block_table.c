#include "common/base/random.h"
#include "common/containers/block_table.h"
#include "tests/support/test.h"

enum {
    KEYS = 3000
};

static struct block_table table;
static u32_array plain[KEYS]; /* what each key's block should hold */

/* Spread out, or else side by side at either end of the range, where they crowd into one bucket. */
static uint32_t key_of(uint32_t number, int round)
{
    static uint32_t calls; /* the ignored bits are anything */
    uint32_t key = round % 3 == 0 ? number * 0x9e3779b1U : round % 3 == 1 ? number : ~number;
    return key << table.ignored_bits | calls++ % (1U << table.ignored_bits);
}

static void add(uint32_t key, uint32_t record)
{
    block_table_add_all(&table, &(struct block_visit){key, record}, 1);
}

/* Some are far more frequent than others. */
static uint32_t draw_key(struct random *random, uint32_t keys)
{
    return random_below(random, 1 + random_below(random, keys));
}

static uint32_t count_wrong_blocks(uint32_t keys, int round)
{
    uint32_t wrong = 0, room[BLOCK_ROOM];
    for (uint32_t key = 0; key < keys; key++) {
        struct block block = block_table_get(&table, key_of(key, round), room);
        wrong += block.count != plain[key].count ||
                 (block.count && memcmp(block.members, plain[key].items, block.count * sizeof *room));
    }
    return wrong;
}

static void free_all(void)
{
    block_table_free(&table);
    for (size_t key = 0; key < KEYS; key++)
        array_free(&plain[key]);
}

/* Blocks grow and shrink in turn, so that they pass through every size in both directions. */
TEST_EACH(a_block_table_agrees_with_plain_lists_as_members_come_and_go, 9)
{
    struct random random = {(uint64_t)_i};
    table.ignored_bits = (uint32_t)_i % 2;
    uint32_t keys = _i < 3 ? 6 : _i < 6 ? 60 : KEYS, wrong = count_wrong_blocks(keys, _i);
    for (uint32_t record = 0; record < 8000; record++) {
        uint32_t key = draw_key(&random, keys);
        u32_array *list = &plain[key];
        block_table_remove(&table, key_of(key, _i), record); /* which is not there */
        if (list->count && random_below(&random, 100) < (record / 400 % 2 ? 85 : 25)) {
            uint32_t *member = list->items + random_below(&random, (uint32_t)list->count);
            block_table_remove(&table, key_of(key, _i), *member);
            memmove(member, member + 1, (size_t)(list->items + --list->count - member) * sizeof *member);
        } else {
            add(key_of(key, _i), record);
            array_push(list, record);
        }
        wrong += record % keys ? 0 : count_wrong_blocks(keys, _i);
    }
    ck_assert_uint_eq(wrong + count_wrong_blocks(keys, _i), 0);
    free_all();
}

/* Record numbers this far apart make the table grow by quarters too. */
TEST(growing_loses_no_member)
{
    struct random random = {1};
    for (uint32_t record = 0; record < 450000; record += 15) {
        uint32_t key = draw_key(&random, KEYS);
        add(key_of(key, 0), record);
        array_push(&plain[key], record);
    }
    ck_assert_uint_eq(count_wrong_blocks(KEYS, 0), 0);
    free_all();
}

TEST_EACH(many_visits_at_a_time_read_the_newest_earlier_members, 9)
{
    enum {
        RUN = 200,
        VISITS_OF_A_RECORD = 25
    };
    struct random random = {(uint64_t)_i};
    table.ignored_bits = (uint32_t)_i % 2;
    uint32_t most = _i < 3 ? 2 : _i < 6 ? 16 : UINT32_MAX, wrong = 0;
    struct block_reader reader = {0};
    u32_array members = {0};
    for (uint32_t first = 0; first < 100 * RUN; first += RUN) {
        struct block_visit joins[RUN], reads[RUN];
        uint32_t keys[RUN];
        for (uint32_t i = 0; i < RUN; i++) {
            keys[i] = draw_key(&random, KEYS);
            joins[i] = reads[i] = (struct block_visit){key_of(keys[i], _i), (first + i) / VISITS_OF_A_RECORD};
            array_push(&plain[keys[i]], joins[i].record);
        }
        block_table_add_all(&table, joins, RUN);
        block_reader_begin(&reader, &table, reads, RUN);
        for (uint32_t i = 0; i < RUN; i++) {
            const u32_array *list = &plain[keys[i]];
            size_t earlier = count_below_u32(list->items, list->count, reads[i].record);
            members.count = 0;
            block_reader_read(&reader, i + 1, most, &members);
            wrong +=
                members.count != min_size(earlier, most) ||
                memcmp(members.items, list->items + earlier - members.count, members.count * sizeof most);
        }
    }
    ck_assert_uint_eq(wrong + count_wrong_blocks(KEYS, _i), 0);
    block_reader_free(&reader);
    array_free(&members);
    free_all();
}

TEST(vector_code_finds_in_a_bucket_what_portable_code_finds)
{
    struct random random = {1};
    uint32_t wrong = 0, found = 0;
    for (int round = 0; round < 20000; round++) {
        struct block_bucket bucket = {.state = random_below(&random, UINT32_MAX)};
        uint32_t base = random_below(&random, UINT32_MAX), limit = random_below(&random, 1U << round % 32);
        for (size_t i = 0; i < BUCKET_ENTRIES; i++)
            bucket.entries[i] = base - 1 + random_below(&random, 2 * limit + 2);
        uint32_t quick[BLOCK_ROOM], portable[BLOCK_ROOM];
        uint32_t count = block_bucket_match_portably(&bucket, base, limit, portable);
        wrong += block_bucket_match(&bucket, base, limit, quick) != count ||
                 memcmp(quick, portable, count * sizeof count);
        found += count;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_uint_gt(found, 20000);
}
