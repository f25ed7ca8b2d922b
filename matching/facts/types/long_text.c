/* Bags of words: a description, the values of columns that change places from row to row, and all the words
 * of a thing together. */
#include "matching/compare/overlap.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/date.h"

#define MOST_KEYED_TEXT_WORDS 48
#define MOST_KEYED_MIXED_WORDS 24

/* Beside a person's name, a text is no way to find a record. */
static void add_text_keys(struct keyring *keyring, uint32_t fact)
{
    if (keyring->facts->lead != NO_FACT)
        keyring_add_words(keyring, keyring->cells[fact], MOST_KEYED_TEXT_WORDS, false);
}

static const struct level text_levels[] =
    OVERLAP_LEVELS((0.2, 0.01), (0.02, 0.005), (0.2, 0.03), (0.1, 0.02), (0.12, 0.04), (0.1, 0.06),
                   (0.08, 0.1), (0.08, 0.2), (0.1, 0.55));

const struct fact_type long_text_fact = {
    .name = "long_text",
    .traits = FACT_BAG | FACT_VAGUE | FACT_TELLS_LOOK_ALIKES | FACT_WITHIN_WHOLE,
    LEVELS(text_levels),
    .compare = compare_overlap,
    .add_keys = add_text_keys,
};

static void read_words(const struct role_input *input)
{
    date_or_words_append(input->own, input->text, input->folded, input->month_first);
}

static bool fits(const struct column_stats *column)
{
    return column->mean_words >= 3;
}

static bool recognises(const struct column_stats *column)
{
    return column->mean_words >= LONG_TEXT_WORDS;
}

const struct role long_text_role = {
    .name = "long_text",
    .traits = ROLE_SHARED_BY_FEW | ROLE_IS_TEXT,
    .headers = "description, descr, desc, abstract, summary, details, tracks, body, content, descricao, "
               "resumo, descripcion, resumen, beschreibung",
    .fits = fits,
    .recognises = recognises,
    .specificity = 60,
    .fact = &long_text_fact,
    .read = read_words,
};

static void add_mixed_keys(struct keyring *keyring, uint32_t fact)
{
    keyring_add_words(keyring, keyring->cells[fact], MOST_KEYED_MIXED_WORDS, true);
}

static const struct level mixed_levels[] =
    OVERLAP_LEVELS((0.1, 0.001), (0.1, 0.001), (0.25, 0.002), (0.1, 0.005), (0.2, 0.01), (0.15, 0.04),
                   (0.07, 0.15), (0.02, 0.4), (0.01, 0.4));

const struct fact_type mixed_fact = {
    .name = "mixed",
    .traits = FACT_SINGLE | FACT_BAG | FACT_TELLS_LOOK_ALIKES | FACT_MANY_KEYS,
    LEVELS(mixed_levels),
    .compare = compare_overlap,
    .add_keys = add_mixed_keys,
};

const struct role mixed_role = {
    .name = "mixed",
    .traits = ROLE_NOT_IN_WHOLE,
    .fact = &mixed_fact,
    .read = read_words,
};

static const struct level whole_levels[] =
    OVERLAP_LEVELS((0.1, 0.001), (0.05, 0.002), (0.2, 0.02), (0.15, 0.02), (0.2, 0.06), (0.15, 0.15),
                   (0.1, 0.25), (0.04, 0.3), (0.01, 0.2));

const struct fact_type whole_fact = {
    .name = "whole",
    .traits = FACT_SINGLE | FACT_OF_ROW | FACT_BAG | FACT_TELLS_LOOK_ALIKES,
    LEVELS(whole_levels),
    .compare = compare_overlap,
    .add_keys = add_text_keys,
};
