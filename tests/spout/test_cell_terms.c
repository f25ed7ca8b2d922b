#include "common/base/random.h"
#include "spout/cell_terms.h"
#include "tests/support/test.h"

static const struct {
    struct spout_settings settings;
    const char *cell, *terms;
} cases[] = {
    {{.terms = TERMS_WORDS}, "Ana Paz", "ana paz\t"},
    {{.terms = TERMS_WORDS, .qualify_terms = true}, "Ana Paz", "3:ana 3:paz\t"},
    {{.terms = TERMS_QGRAMS, .q = 3}, "Ana  Paz!", "_an ana na_ a_p _pa paz az_\t"},
    {{.terms = TERMS_QGRAMS, .q = 2}, "山田", "_山 山田 田_\t"},
    {{.terms = TERMS_QGRAMS, .q = 2, .qualify_terms = true}, "É", "3:_e 3:e_\t"},
    {{.terms = TERMS_QGRAMS, .q = 5}, "Zé", "_ze_\t"},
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

/* Cells of letters with few other bytes take the quick path, at every length around its 16 bytes. */
TEST(a_record_gives_the_terms_of_its_evidence_cells_that_are_not_missing)
{
    enum {
        FIELDS = 3
    };
    static char *missing[] = {"", "NA", "b"};
    static uint32_t evidence[] = {0, 2};
    const struct schema schema = {.missing = {missing, COUNT_OF(missing)},
                                  .evidence = {evidence, COUNT_OF(evidence)}};
    const struct spout_settings settings = {.terms = TERMS_WORDS};
    struct random random = {1};
    struct buffer packed = {0}, quick = {0}, plain = {0}, scratch = {0};
    for (int round = 0; round < 5000; round++) {
        size_t starts[FIELDS + 1] = {1};
        packed.size = quick.size = plain.size = 0;
        buffer_append_byte(&packed, '\0');
        for (uint32_t field = 0; field < FIELDS; field++) {
            for (uint32_t left = random_below(&random, round % 2 ? 3 : 40); left; left--)
                buffer_append_byte(&packed,
                                   (char)(random_below(&random, 8) ? "NAbzZ09"[random_below(&random, 7)]
                                                                   : 1 + (int)random_below(&random, 140)));
            buffer_append_byte(&packed, '\0');
            starts[field + 1] = packed.size;
            if (field != 1 && !schema_is_missing(&schema, packed.bytes + starts[field]))
                cell_terms_append(&plain, &settings, field, packed.bytes + starts[field], &scratch);
        }
        buffer_reserve(&packed, CELL_TERMS_OVERREAD);
        cell_terms_append_record(&quick, &settings, &schema, packed.bytes, starts, &scratch);
        if (strcmp(buffer_text(&quick), buffer_text(&plain)))
            ck_abort_msg("\"%s\" should be \"%s\"", quick.bytes, plain.bytes);
    }
    buffer_free(&packed);
    buffer_free(&quick);
    buffer_free(&plain);
    buffer_free(&scratch);
}
