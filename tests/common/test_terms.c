#include <utf8proc.h>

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
    {"\u0e1b\u0e48\u0e39", "\u0e1b\u0e39\u0e48 "}, /* Thai: the tone mark typed before the vowel */
    {"\u0915\u094d\u093c", "\u0915\u093c\u094d "}, /* virama before nukta */
    {"\u0958\u094d", "\u0915\u093c\u094d "},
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

TEST(canonically_equivalent_texts_have_the_same_terms)
{
    static const char *const pieces[] = {"a",      " ",      "\u0915", "\u0958", "\u093c",
                                         "\u094d", "\u0951", "\u0e1b", "\u0e38", "\u0e39",
                                         "\u0e48", "\u0301", "\u0f71", "\u0f73", "\u3099"};
    struct random random = {2};
    for (int round = 0; round < 2000; round++) {
        struct buffer text = {0};
        for (int i = 0; i < 8; i++)
            buffer_append_text(&text, pieces[random_below(&random, COUNT_OF(pieces))]);
        const char *normal = test_keep((char *)utf8proc_NFD((const uint8_t *)buffer_text(&text)));
        ck_assert_str_eq(terms_of(text.bytes), terms_of(normal));
        buffer_free(&text);
    }
}
