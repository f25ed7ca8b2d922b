#include "common/tuples/blocks.h"
#include "common/tuples/frame.h"
#include "common/tuples/pair.h"
#include "common/tuples/record.h"
#include "tests/support/test.h"

static void assert_whole_only_uncut(enum part part, const void *bytes, size_t size)
{
    for (size_t cut = 1; cut <= size; cut++)
        ck_assert_int_eq(frame_is_whole(&part_tuples[part], bytes, cut), cut == size);
}

TEST(a_frame_that_is_cut_is_not_whole)
{
    const uint32_t pair[] = {0, 1, 1, 2, 7, 7, 8};
    const uint32_t blocked[] = {5, 1, 2, 1, 0, 'a', 3, 4};
    assert_whole_only_uncut(PART_PAIRS, pair, sizeof pair);
    assert_whole_only_uncut(PART_BLOCKS, blocked, sizeof blocked);
    assert_whole_only_uncut(PART_MATCHES, &(struct match){0}, sizeof(struct match));
    assert_whole_only_uncut(PART_TERMS, "ana \n", 5);
}

TEST(term_counts_cannot_wrap_around)
{
    const struct pair pair = {{0, UINT32_MAX}, {1, 1}};
    ck_assert(!frame_is_whole(&part_tuples[PART_PAIRS], (const char *)&pair, sizeof pair));
}

TEST(a_record_is_not_read_past_its_frame)
{
    static struct record record;
    char bytes[] = "7\0ana";
    struct record_cursor at =
        batch_records(&(struct batch){.parts[PART_RECORDS] = {bytes, sizeof bytes, sizeof bytes}}, 3);
    ck_assert(record_next(&at, &record));
    ck_assert_str_eq(record.fields[2], "");
    ck_assert(!record_next(&at, &record));
}
