/* One of a few values, such as a colour or a language. */
#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/values/date.h"

// clang-format off
static const struct level levels[] = {
    [TEXT_EQUAL]      = LEVEL("equal",      0.75,  0.005, SAME),
    [TEXT_ONE_EDIT]   = LEVEL("one_edit",   0.02,  0.002, SLIP),
    [TEXT_TWO_EDITS]  = LEVEL("two_edits",  0.001, 0.005, SLIP),
    [TEXT_CONTAINED]  = LEVEL("contained",  0.02,  0.003, PARTIAL),
    [TEXT_MOST_WORDS] = LEVEL("most_words", 0.001, 0.006, PARTIAL),
    [TEXT_SIMILAR]    = LEVEL("similar",    0.001, 0.004, PARTIAL),
    [TEXT_SWAPPED]    = LEVEL("swapped",    0.001, 0.001, PARTIAL),
    [TEXT_SOME_WORDS] = LEVEL("some_words", 0.001, 0.02, PARTIAL),
    [TEXT_DIFFERENT]  = LEVEL("different",  0.2,   0,     NONE),
};
// clang-format on

static const struct fact_type category_fact = {
    .name = "category",
    .traits = FACT_COMMON | FACT_VAGUE,
    LEVELS(levels),
    .compare = compare_texts,
};

static void read_category(const struct role_input *input)
{
    date_or_words_append(input->own, input->text, input->folded, input->month_first);
}

static bool fits(const struct column_stats *column)
{
    return column->mean_words < 5;
}

const struct role category_role = {
    .name = "category",
    .traits = ROLE_SHARED_BY_MANY,
    .headers = "type, tipo, kind, category, categoria, class, genre, genero musical, colour, color, cor, "
               "race, raca, ethnicity, etnia, language, idioma, nationality, nacionalidade, nacionalidad, "
               "passport+country, license+state, licence+state, id+country, id+type, national id+country, "
               "national id+type, tax id+country, tax id+type, document+type, documento+tipo, phone+type, "
               "address+type, addr+type, country+code, marital status, estado civil",
    .fits = fits,
    .recognises = column_has_few_values,
    .specificity = 50,
    .fact = &category_fact,
    .read = read_category,
};
