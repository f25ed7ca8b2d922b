/* Whether a row is a person or an organisation, in a file that has both. An owner is never the firm. */
#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"

static const struct level levels[] = EXACT_LEVELS(0.9999, 0.0001, 0.5);

const struct fact_type party_fact = {
    .name = "party",
    .traits = FACT_SINGLE | FACT_OF_OCCUPANT | FACT_COMMON | FACT_LASTING | FACT_FORBIDS,
    LEVELS(levels),
    .most_different = 0.0002,
};

static void read_party(const struct role_input *input)
{
    if (!input->own->size)
        cell_append(input->own, words_find(input->words, WORDS_PARTIES, input->folded));
}

static bool looks_like(const struct sampled_value *value)
{
    return words_have(value->words, WORDS_PARTIES, value->cell);
}

static bool has_parties(const struct column_stats *column)
{
    return column_share(column, &party_role) > 0.9;
}

const struct role party_role = {
    .name = "party",
    .traits = ROLE_SHARED_BY_MANY | ROLE_UNMISTAKABLE | ROLE_NOT_IN_WHOLE,
    .looks_like = looks_like,
    .recognises = has_parties,
    .specificity = 60,
    .fact = &party_fact,
    .read = read_party,
};
