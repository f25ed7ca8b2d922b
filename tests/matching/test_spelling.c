/* How alike two texts are letter by letter. */
#include <math.h>

#include "common/base/random.h"
#include "matching/compare/spelling.h"
#include "matching/records/counts.h"
#include "tests/support/test.h"

static struct spelling spell(const char *text)
{
    struct spelling spelling;
    spelling_read(&spelling, (struct cell){text, (uint32_t)strlen(text)});
    return spelling;
}

TEST(jaro_winkler_gives_the_textbook_figures)
{
    static const struct {
        const char *a, *b;
        double similarity;
    } cases[] = {{"martha", "marhta", 0.961}, {"dwayne", "duane", 0.840}, {"dixon", "dicksonx", 0.813}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct spelling a = spell(cases[i].a), b = spell(cases[i].b);
        ck_assert_double_eq_tol(spellings_jaro_winkler(&a, &b, 0.8), cases[i].similarity, 0.001);
    }
}

#define LONGEST 7

static uint32_t distance_by_table(const char *a, const char *b)
{
    uint32_t table[LONGEST + 1][LONGEST + 1] = {0}, m = (uint32_t)strlen(a), n = (uint32_t)strlen(b);
    for (uint32_t i = 0; i <= m; i++)
        for (uint32_t j = 0; j <= n; j++) {
            table[i][j] = i && j ? min_u32(min_u32(table[i - 1][j], table[i][j - 1]) + 1,
                                           table[i - 1][j - 1] + (a[i - 1] != b[j - 1]))
                                 : i + j;
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                table[i][j] = min_u32(table[i][j], table[i - 2][j - 2] + 1);
        }
    return table[m][n];
}

TEST(the_quick_tests_agree_with_the_full_computation)
{
    struct random random = {1};
    unsigned wrong = 0;
    for (int round = 0; round < 100000; round++) {
        char texts[2][LONGEST + 1] = {0};
        for (size_t side = 0; side < 2; side++)
            for (uint32_t i = 1 + random_below(&random, LONGEST); i--;)
                texts[side][i] = (char)('a' + random_below(&random, 4));
        struct spelling a = spell(texts[0]), b = spell(texts[1]);
        uint32_t distance = distance_by_table(texts[0], texts[1]);
        wrong += spellings_within(&a, &b, 1) != (distance <= 1);
        wrong += spellings_within(&a, &b, 2) != (distance <= 2);
        wrong += cells_one_edit_apart((struct cell){texts[0], a.length}, (struct cell){texts[1], b.length}) !=
                 (distance <= 1);
        wrong +=
            (spellings_jaro_winkler(&a, &b, 0.85) >= 0.85) != (spellings_jaro_winkler(&a, &b, 0) >= 0.85);
    }
    ck_assert_uint_eq(wrong, 0);
}

TEST(a_word_is_found_where_splitting_the_text_finds_it)
{
    struct random random = {7};
    for (int round = 0; round < 20000; round++) {
        char text[12], word[3];
        uint32_t length = random_below(&random, sizeof text + 1), word_length = 1 + random_below(&random, 3);
        for (uint32_t i = 0; i < length; i++)
            text[i] = "ab "[random_below(&random, i && i + 1 < length && text[i - 1] != ' ' ? 3 : 2)];
        for (uint32_t i = 0; i < word_length; i++)
            word[i] = "ab"[random_below(&random, 2)];
        bool is_there = false;
        for (struct cell rest = {text, length}; rest.length;)
            is_there |= cells_identical(cell_take_word(&rest), (struct cell){word, word_length});
        ck_assert(cell_has_word((struct cell){text, length}, (struct cell){word, word_length}) == is_there);
    }
}

TEST(the_quick_logarithm_is_close_to_the_true_one)
{
    for (uint64_t count = 1; count <= UINT32_MAX; count += 1 + count / 300)
        ck_assert_double_eq_tol(log2_of((uint32_t)count), log2((double)count), 0.0002);
}
