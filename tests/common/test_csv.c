#include "common/base/random.h"
#include "common/text/csv.h"
#include "tests/support/test.h"

TEST(any_cells_come_back_from_their_row)
{
    struct random random = {1};
    for (int round = 0; round < 2000; round++) {
        struct buffer row = {0}, written = {0}, read = {0};
        size_t count = 1 + random_below(&random, 4);
        for (size_t cell = 0; cell < count; cell++) {
            char text[6] = {0};
            for (uint32_t i = random_below(&random, sizeof text); i--;)
                text[i] = "a,\" \n\r"[random_below(&random, 6)];

            buffer_append(&written, text, strlen(text) + 1);
        }
        csv_append_packed_row(&row, written.bytes, written.size);
        ck_assert_uint_eq(csv_unpack_row(&read, row.bytes, row.size), count);
        ck_assert(read.size == written.size && !memcmp(read.bytes, written.bytes, read.size));
        buffer_free(&row);
        buffer_free(&written);
        buffer_free(&read);
    }
}

static const char *const inert[][2] = {
    {"=1+1", "'=1+1"},       {"@SUM(A1)", "'@SUM(A1)"},
    {"-cmd|x", "'-cmd|x"},   {"\t=A1", "'\t=A1"},
    {"=a,b", "\"'=a,b\""},   {"-3.5", "-3.5"},
    {"-1.5E-3", "-1.5E-3"},  {"-1e5", "-1e5"},
    {"+2E+10", "+2E+10"},    {"-E5", "'-E5"},
    {"-1-E5", "'-1-E5"},     {"-1e", "'-1e"},
    {"-1e5+A1", "'-1e5+A1"}, {"+55 (11) 91234-5678", "+55 (11) 91234-5678"},
    {"a=b", "a=b"},          {"-", "-"},
};

TEST_EACH(a_formula_stays_text_and_a_number_stays_a_number, COUNT_OF(inert))
{
    struct buffer cell = {0};
    csv_append_inert_cell(&cell, inert[_i][0]);
    ck_assert_str_eq(test_keep_text(&cell), inert[_i][1]);
}

TEST(scores_have_six_decimals_at_most)
{
    const double scores[] = {0, 1, 0.4, 2.0 / 3, 0.000012, 0.9999999};
    struct buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(scores); i++) {
        csv_append_score(&text, scores[i]);
        buffer_append_byte(&text, ' ');
    }
    ck_assert_str_eq(test_keep_text(&text), "0 1 0.4 0.666667 0.000012 1 ");
}

TEST(a_plain_row_is_what_its_cells_would_be_written_as)
{
    struct random random = {2};
    struct buffer packed = {0}, stored = {0}, written = {0};
    uint32_t plain_rows = 0;
    for (uint32_t round = 0; round < 5000; round++) {
        size_t cell_count = 2 + random_below(&random, round % 10 ? 8 : 400);
        packed.size = stored.size = written.size = 0;
        for (size_t cell = 0; cell < cell_count; cell++) {
            char text[8] = {0};
            for (uint32_t i = random_below(&random, sizeof text); i--;)
                text[i] = "a7 ,\"\n\r\t+-=@"[random_below(
                    &random, random_below(&random, 4 * (uint32_t)cell_count) ? 2 : 12)];
            buffer_append(&packed, text, strlen(text) + 1);
            buffer_append(&written, ",", cell > 0);
            csv_append_inert_cell(&written, text);
        }
        csv_append_packed_row(&stored, packed.bytes, packed.size);
        ck_assert(!csv_row_is_plain(stored.bytes, stored.size, cell_count + 1));
        if (!csv_row_is_plain(stored.bytes, stored.size, cell_count))
            continue;
        plain_rows++;
        ck_assert_str_eq(buffer_text(&stored), buffer_text(&written));
    }
    ck_assert_uint_gt(plain_rows, 2000);
    buffer_free(&packed);
    buffer_free(&stored);
    buffer_free(&written);
}

/* With no sign that could begin a formula, the quick way and the general one must write the same. */
TEST(an_inert_cell_that_is_no_formula_is_written_as_any_other)
{
    struct random random = {1};
    struct buffer quick = {0}, plain = {0};
    for (uint32_t round = 0; round < 5000; round++) {
        char text[80] = {0};
        for (uint32_t i = 0; i < round % sizeof text; i++)
            text[i] = "a7 ,\"\n\r\xc3"[random_below(&random, random_below(&random, 30) ? 3 : 8)];
        quick.size = plain.size = 0;
        csv_append_inert_cell(&quick, text);
        csv_append_cell(&plain, text, strlen(text));
        ck_assert_str_eq(buffer_text(&quick), buffer_text(&plain));
    }
    buffer_free(&quick);
    buffer_free(&plain);
}
