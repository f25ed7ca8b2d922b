#include "matching/household.h"

#define MOST_DATES 1024
#define BIRTHS_SPAN_YEARS 15 /* between the quartiles; the dates of visits and orders lie closer together */
/* A few dates have no telling span, and count as births if they are old. */
#define FEW_DATES 40
#define OLD_BEFORE_YEAR 2010
/* Relatives must make this many of the pairs that look alike, or in a small file this share of them. */
#define FEWEST_PAIRS 10
#define LEAST_SHARE 0.1
#define NEARLY_ALL 0.8
#define FEW 0.4
#define TWINS 0.05 /* of the pairs of relatives, at most */

static bool holds_birth_dates(const struct roster *roster, uint32_t column)
{
    uint32_t years[MOST_DATES];
    size_t count = 0;
    for (uint32_t record = 0; record < roster_count(roster) && count < MOST_DATES;
         record += roster_count(roster) / MOST_DATES + 1) {
        struct cell cell = roster_cell(roster, record, column);
        if (cell_is_date(cell))
            years[count++] = cell_year(cell);
    }
    sort_u32(years, count);
    return count && (years[count * 3 / 4] - years[count / 4] >= BIRTHS_SPAN_YEARS ||
                     (count < FEW_DATES && years[count / 2] < OLD_BEFORE_YEAR));
}

/* Of the pairs that look alike; [0] for those with equal birth dates, [1] for those with different ones.
 * Dates an edit or two apart count in neither, since many relatives' are so by chance. */
struct contrast {
    uint32_t pairs[2], differing[2];
};

static void contrast_columns(struct contrast *contrasts, const struct model *model, int prior,
                             const struct sample *candidates, uint32_t births)
{
    struct weighing weighing;
    for (size_t pair = 0; pair < candidates->count; pair++) {
        const struct agreement *agreements = sample_pair(candidates, pair, model);
        model_weigh(model, prior, agreements, &weighing);
        bool births_differ = agreements[births].level == LEVEL_DIFFERENT;
        if (weighing.sum < 0 || (!births_differ && agreements[births].level != LEVEL_EQUAL))
            continue;
        for (uint32_t column = 0; column < model->column_count; column++)
            if (agreements[column].level != LEVEL_MISSING) {
                contrasts[column].pairs[births_differ]++;
                contrasts[column].differing[births_differ] += agreements[column].level >= LEVEL_SOME_WORDS ||
                                                              agreements[column].level == LEVEL_MOST_WORDS;
            }
    }
}

/* It differs when the birth date does, and otherwise seldom, or no more often than twins explain. */
static bool is_personal(struct contrast contrast)
{
    bool are_enough =
        contrast.pairs[1] >= FEWEST_PAIRS || contrast.pairs[1] > LEAST_SHARE * contrast.pairs[0];
    return are_enough && contrast.differing[1] >= NEARLY_ALL * contrast.pairs[1] &&
           contrast.differing[0] <= FEW * contrast.pairs[0] + TWINS * contrast.pairs[1];
}

void households_find(struct model *model, const struct roster *roster, const struct sample *candidates)
{
    for (uint32_t births = 0; births < model->column_count; births++) {
        if (model->kinds[births] != KIND_DATE || !holds_birth_dates(roster, births))
            continue;
        struct contrast *contrasts = memory_zeroed(model->column_count, sizeof *contrasts);
        contrast_columns(contrasts, model, model_prior(model, roster), candidates, births);
        /* An age differs whenever the birth date does, so it takes a name to tell. */
        bool names_differ = false;
        for (uint32_t column = 0; column < model->column_count; column++)
            names_differ |= model->kinds[column] == KIND_TEXT && is_personal(contrasts[column]);
        for (uint32_t column = 0; column < model->column_count && names_differ; column++)
            model->columns[column].personal |= is_personal(contrasts[column]);
        model->has_households |= names_differ;
        free(contrasts);
    }
}
