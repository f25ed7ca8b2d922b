#include "spout/cell_terms.h"
#include "tests/support/test.h"

static const struct {
    struct spout_settings settings;
    const char *cell, *terms;
} cases[] = {
    {{.terms = TERMS_WORDS}, "Ana Paz", "ana paz "},
    {{.terms = TERMS_WORDS, .qualify_terms = true}, "Ana Paz", "3:ana 3:paz "},
    {{.terms = TERMS_QGRAMS, .q = 3}, "Ana  Paz!", "_an ana na_ a_p _pa paz az_ "},
    {{.terms = TERMS_QGRAMS, .q = 2}, "山田", "_山 山田 田_ "},
    {{.terms = TERMS_QGRAMS, .q = 2, .qualify_terms = true}, "É", "3:_e 3:e_ "},
    {{.terms = TERMS_QGRAMS, .q = 5}, "Zé", "_ze_ "},
    {{.terms = TERMS_QGRAMS, .q = 3}, " - ", ""},
};

TEST_EACH(a_cell_gives_the_terms_that_the_options_ask_for, COUNT_OF(cases))
{
    struct buffer out = {0}, scratch = {0};
    cell_terms_append(&out, &cases[_i].settings, 2, cases[_i].cell, &scratch);
    buffer_free(&scratch);
    const char *terms = test_keep_text(&out);
    ck_assert_str_eq(terms, cases[_i].terms);
}
