/* Levels of agreement between two values. */
#include "common/base/random.h"
#include "matching/compare.h"
#include "matching/spelling.h"
#include "tests/support/test.h"

/* The levels of two rows of two columns, as "equal missing". */
static const char *levels_of(enum kind kind, const char *a, const char *a_other, const char *b,
                             const char *b_other)
{
    struct schema schema = {0};
    array_push(&schema.evidence, 0);
    array_push(&schema.evidence, 1);
    struct roster roster;
    roster_open(&roster, &schema);
    roster_add(&roster, &(struct record){0, "a", {a, a_other}});
    roster_add(&roster, &(struct record){1, "b", {b, b_other}});
    struct agreement agreements[2];
    compare_rows(&roster, (uint8_t[]){(uint8_t)kind, (uint8_t)kind}, 0, 1, agreements);
    roster_close(&roster);
    schema_free(&schema);
    return test_format("%s %s", level_names[agreements[0].level], level_names[agreements[1].level]);
}

static const struct {
    enum kind kind;
    const char *a, *b, *level;
} spellings[] = {
    {KIND_TEXT, "João Conceição", "JOAO CONCEICAO", "equal"},
    {KIND_TEXT, "pridham street", "pridhamstreet", "equal"},
    {KIND_TEXT, "O'Connor", "oconnor", "equal"},
    {KIND_TEXT, "martha", "marhta", "one_edit"},
    {KIND_TEXT, "Иванов", "Ивонов", "one_edit"},
    {KIND_TEXT, "王小明", "王小朋", "one_edit"},
    {KIND_TEXT, "catherine", "katharine", "two_edits"},
    {KIND_TEXT, "J. R. Silva", "Jose Roberto Silva", "contained"},
    {KIND_TEXT, "Silva, Maria", "Maria da Silva", "contained"},
    {KIND_TEXT, "rob", "robert", "contained"},
    {KIND_TEXT, "one two three four five", "one two three four nine", "two_edits"},
    {KIND_TEXT, "red oak lane north gate", "gate north lane oak pub", "most_words"},
    {KIND_TEXT, "christopher", "christofaro", "similar"},
    {KIND_TEXT, "ana paz", "rui paz", "some_words"},
    {KIND_TEXT, "male", "female", "different"},
    {KIND_TEXT, "ana", "", "missing"},
    {KIND_TEXT, "ana", " -- ", "missing"},
    {KIND_DATE, "1980-03-25", "25/3/1980", "equal"},
    {KIND_DATE, "19800325", "March 25th, 1980", "equal"},
    {KIND_DATE, "03/25/1980", "25 de março de 1980", "equal"},
    {KIND_DATE, "1980-03-25 00:00:00", "25/03/1980", "equal"},
    {KIND_DATE, "1980-03-25T00:00:00.000Z", "25/03/1980 00:00", "equal"},
    {KIND_DATE, "1980-03-25 00:00:17", "1980-03-25", "different"},
    {KIND_DATE, "1980-03-04", "03/04/1980", "one_edit"},
    {KIND_DATE, "1980-03-04", "1975-11-22", "different"},
    {KIND_CODE, "(11) 98765-4321", "11987654321", "equal"},
    {KIND_CODE, "020 7946 0000", "+44 20 7946 0000", "contained"},
    {KIND_CODE, "12", "120034", "different"},
    {KIND_EXACT, "ABC1234", "ABC1235", "different"},
};

TEST_EACH(two_spellings_agree_at_their_level, COUNT_OF(spellings))
{
    const char *expected = test_format("%s missing", spellings[_i].level);
    ck_assert_str_eq(levels_of(spellings[_i].kind, spellings[_i].a, "", spellings[_i].b, ""), expected);
    ck_assert_str_eq(levels_of(spellings[_i].kind, spellings[_i].b, "", spellings[_i].a, ""), expected);
}

TEST(values_in_each_others_columns_are_swapped)
{
    ck_assert_str_eq(levels_of(KIND_TEXT, "isla", "hallam", "hallem", "isla"), "swapped swapped");
    ck_assert_str_eq(levels_of(KIND_TEXT, "isla", "", "", "isla"), "swapped missing");
    ck_assert_str_eq(levels_of(KIND_TEXT, "isla", "isla", "hallam", "isla"), "different equal");
}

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
