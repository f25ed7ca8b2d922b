/* A person's sex, from a column of its own or from a title such as Mrs. */
#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"

static const struct level levels[] = EXACT_LEVELS(0.98, 0.02, 0.5);

const struct fact_type sex_fact = {
    .name = "sex",
    .traits = FACT_SINGLE | FACT_INDIVIDUAL | FACT_COMMON | FACT_LASTING,
    LEVELS(levels),
    .most_different = 0.2,
    .sharing = {[RIVAL_RELATIVE] = SHARED_NEVER,
                [RIVAL_TWIN] = {0.3, 0.002, 0.4},
                [RIVAL_NEIGHBOUR] = SHARED_NEVER,
                [RIVAL_NAMESAKE] = SHARED_ALWAYS},
};

/* Codes such as 1 and 2 are kept, and what stands for "unknown" or "other" is not. */
static void read_sex(const struct role_input *input)
{
    struct cell folded = input->folded, listed = words_find(input->words, WORDS_SEXES, folded);
    if (!input->own->size && (listed.length || !(folded.length == 1 && strchr("uixon09", *folded.text))))
        cell_append(input->own, listed.length ? listed : folded);
}

static bool looks_like(const struct sampled_value *value)
{
    return words_have(value->words, WORDS_SEXES, value->cell);
}

static bool fits(const struct column_stats *column)
{
    return column->distinct <= FEW_VALUES / 2 ||
           column_share(column, &sex_role) + column_share(column, &honorific_role) > 0.7;
}

static bool recognises(const struct column_stats *column)
{
    return column_share(column, &sex_role) > 0.8;
}

const struct role sex_role = {
    .name = "sex",
    .traits = ROLE_SHARED_BY_MANY,
    .headers = "sex, gender, sexo, genero, geschlecht, sexe, sesso, 性別, 性别",
    .looks_like = looks_like,
    .fits = fits,
    .recognises = recognises,
    .specificity = 58,
    .fact = &sex_fact,
    .read_order = -1, /* it outranks a title */
    .read = read_sex,
};
