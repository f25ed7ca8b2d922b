#include "common/base/random.h"
#include "common/text/terms.h"
#include "tests/support/test.h"

static const char *terms_of(const char *text)
{
    struct buffer out = {0};
    terms_append(&out, text, strlen(text));
    const char *terms = test_format("%s", buffer_text(&out));
    buffer_free(&out);
    return terms;
}

static const char *const cases[][2] = {
    {"", ""},
    {" -- ", ""},
    {"O'Neil, 12B", "o neil 12b "},
    {"JOÃO Conceição", "joao conceicao "},
    {"Joa\u0303o", "joao "},
    {"Straße", "strasse "},
    {"Łukasz Søren İlker", "lukasz soren ilker "},
    {"1ª\u00a0Dose", "1a dose "},
    {"ＡＢＣ ﬁm", "abc fim "},
    {"ΣΊΣΥΦΟΣ Пётр", "σισυφοσ петр "},
    {"किरण", "किरण "},
    {"山田 太郎", "山田 太郎 "},
    {"sil\u00adva", "silva "},
    {"a\xff"
     "b",
     "a b "},
};

TEST_EACH(text_folds_to_its_terms, COUNT_OF(cases))
{
    ck_assert_str_eq(terms_of(cases[_i][0]), cases[_i][1]);
}

TEST(the_ascii_path_agrees_with_the_unicode_path)
{
    struct random random = {1};
    for (int round = 0; round < 2000; round++) {
        char text[24] = {0};
        for (uint32_t i = 0, length = random_below(&random, sizeof text); i < length; i++)
            text[i] = (char)(1 + random_below(&random, 127));
        ck_assert_str_eq(terms_of(text), terms_of(test_format("%s\u00a0", text)));
    }
}
