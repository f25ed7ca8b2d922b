#include <stdio.h>

#include "common/base/random.h"
#include "common/containers/dictionary.h"
#include "tests/support/test.h"

/* With 300,000 strings, some are all but sure to share their 32-bit tags. */
TEST(a_dictionary_numbers_strings_in_order_of_arrival)
{
    enum {
        COUNT = 300000
    };
    struct dictionary dictionary = {0};
    ck_assert_uint_eq(dictionary_find(&dictionary, "0", 1), DICTIONARY_ABSENT);
    for (uint32_t i = 0; i < 2 * COUNT; i++) {
        char text[16];
        size_t length = (size_t)snprintf(text, sizeof text, "%u", i % COUNT);
        if (dictionary_add(&dictionary, text, length) != i % COUNT ||
            dictionary_find(&dictionary, text, length) != i % COUNT)
            ck_abort_msg("\"%s\" has the wrong number", text);
    }
    ck_assert_uint_eq(dictionary_count(&dictionary), COUNT);
    ck_assert_str_eq(text_pool_get(&dictionary.entries, 123456), "123456");
    ck_assert_uint_eq(dictionary_find(&dictionary, "x", 1), DICTIONARY_ABSENT);
    dictionary_free(&dictionary);
}

TEST(strings_with_one_hash_stay_apart)
{
    struct dictionary dictionary = {0};
    ck_assert_uint_eq(dictionary_add_hashed(&dictionary, "ana", 3, UINT64_MAX), 0);
    ck_assert_uint_eq(dictionary_add_hashed(&dictionary, "rui", 3, UINT64_MAX), 1);
    ck_assert_uint_eq(dictionary_add_hashed(&dictionary, "an", 2, UINT64_MAX), 2);
    ck_assert_uint_eq(dictionary_add_hashed(&dictionary, "rui", 3, UINT64_MAX), 1);
    dictionary_free(&dictionary);
}

TEST(an_array_keeps_its_items_as_it_grows_onto_huge_pages)
{
    u32_array numbers = {0};
    for (uint32_t i = 0; i < 3000000; i++)
        array_push(&numbers, i * 7);
    size_t wrong = 0;
    for (uint32_t i = 0; i < 3000000; i++)
        wrong += numbers.items[i] != i * 7;
    ck_assert_uint_eq(wrong, 0);
    array_free(&numbers);
}

/* The steps are up to 8 GB, so some pass two multiples of 2^32 and many pass none. */
TEST_EACH(offsets_in_four_bytes_agree_with_those_in_eight, 8)
{
    struct random random = {(uint64_t)_i};
    struct offsets offsets = {0};
    uint64_t plain[300];
    for (uint32_t step = 0, count = 0; step < COUNT_OF(plain); step++) {
        if (count && !random_below(&random, 10))
            offsets_truncate(&offsets, count = random_below(&random, count));
        plain[count] =
            (count ? plain[count - 1] : 0) + ((uint64_t)random_below(&random, 8) << 30 >> step % 4);
        offsets_push(&offsets, plain[count++]);
        ck_assert_uint_eq(offsets_count(&offsets), count);
        uint32_t number = random_below(&random, count);
        ck_assert_uint_eq(offsets_get(&offsets, number), plain[number]);
        ck_assert_uint_eq(offsets_size(&offsets, number),
                          (uint32_t)(plain[number] - (number ? plain[number - 1] : 0)));
    }
    offsets_free(&offsets);
}

TEST_EACH(sorting_and_dropping_repeats_agrees_with_a_tally, 12)
{
    struct random random = {(uint64_t)_i};
    uint32_t numbers[200];
    bool present[64] = {0};
    size_t count = (size_t)_i * (size_t)_i, kept = 0;
    for (size_t i = 0; i < count; i++)
        present[numbers[i] = random_below(&random, 64)] = true;
    sort_u32(numbers, count);
    count = unique_u32(numbers, count);
    for (uint32_t number = 0; number < 64; number++)
        if (present[number])
            ck_assert(kept < count && numbers[kept++] == number);
    ck_assert_uint_eq(kept, count);
}

/* Shuffled, nearly all equal, and rising and then falling, which gives quicksort its worst pivots. */
TEST_EACH(many_numbers_are_sorted_whatever_their_order, 3)
{
    enum {
        COUNT = 5000
    };
    struct random random = {1};
    static uint64_t numbers[COUNT];
    static uint32_t tally[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        numbers[i] = _i == 2 ? min_u32(i, COUNT - i) : random_below(&random, _i ? 3 : COUNT);
        tally[numbers[i]]++;
    }
    sort_u64(numbers, COUNT);
    uint32_t wrong = 0;
    for (uint32_t number = 0, at = 0; number < COUNT; number++)
        for (; tally[number]; tally[number]--)
            wrong += numbers[at++] != number;
    ck_assert_uint_eq(wrong, 0);
}

TEST_EACH(selection_puts_the_least_numbers_first_and_loses_none, 20)
{
    struct random random = {(uint64_t)_i};
    uint32_t count = 2 * (uint32_t)_i;
    for (uint32_t wanted = 0; wanted <= count; wanted++) {
        uint64_t numbers[40] = {0}, seen = 0;
        for (uint32_t i = 0; i < count; i++) {
            uint32_t other = random_below(&random, i + 1);
            numbers[i] = numbers[other];
            numbers[other] = i;
        }
        select_least_u64(numbers, count, wanted);
        for (uint32_t i = 0; i < count; i++) {
            ck_assert((numbers[i] < wanted) == (i < wanted));
            seen |= (uint64_t)1 << numbers[i];
        }
        ck_assert_uint_eq(seen, ((uint64_t)1 << count) - 1);
    }
}

TEST(strings_with_one_hash_are_told_apart_by_any_byte)
{
    for (size_t length = 1; length < 20; length++) {
        struct dictionary dictionary = {0};
        for (size_t changed = 0; changed <= length; changed++) {
            char text[20] = {0};
            text[changed] = 'x';
            ck_assert_uint_eq(dictionary_add_hashed(&dictionary, text, length, 0), changed);
        }
        dictionary_free(&dictionary);
    }
}

/* The tags crowd both ends of the table, so that searches run long and wrap around. */
TEST_EACH(a_tag_table_agrees_with_an_array_as_keys_come_and_go, 8)
{
    enum {
        KEYS = 96
    };
    struct random random = {(uint64_t)_i};
    struct tag_table table = {0};
    uint32_t tags[KEYS], values[KEYS] = {0}, count = 0, wrong = 0;
    for (uint32_t key = 0; key < KEYS; key++)
        tags[key] = (random_below(&random, 1 << 22) << 7 | key) - (1u << 28);
    for (uint32_t step = 1; step <= 3000; step++) {
        uint32_t key = random_below(&random, KEYS);
        tag_table_reserve(&table, 1);
        struct tag_slot *slot = tag_table_seek(&table, tag_table_home(&table, tags[key]), tags[key]);
        if (values[key])
            tag_table_remove(&table, slot);
        else
            tag_table_fill(&table, slot, tags[key], step);
        count = values[key] ? count - 1 : count + 1;
        values[key] = values[key] ? 0 : step;
        wrong += table.count != count;
        for (key = 0; key < KEYS; key++)
            wrong +=
                tag_table_seek(&table, tag_table_home(&table, tags[key]), tags[key])->value != values[key];
    }
    ck_assert_uint_eq(wrong, 0);
    tag_table_free(&table);
}
