#include "matching/model/beliefs.h"

/* For the levels that a table does not name, so that each has some weight. */
#define LEAST_M 0.001
#define LEAST_U 0.0002

// clang-format off
#define SPELLING(equal, different) \
    {[LEVEL_EQUAL] = (equal), [LEVEL_ONE_EDIT] = 0.08, [LEVEL_TWO_EDITS] = 0.03, [LEVEL_CONTAINED] = 0.04, \
     [LEVEL_MOST_WORDS] = 0.02, [LEVEL_SIMILAR] = 0.02, [LEVEL_SWAPPED] = 0.01, [LEVEL_SOME_WORDS] = 0.02, \
     [LEVEL_DIFFERENT] = (different)}
#define DIGITS(equal, near, different) \
    {[LEVEL_EQUAL] = (equal), [LEVEL_ONE_EDIT] = 0.05, [LEVEL_TWO_EDITS] = 0.01, [LEVEL_CONTAINED] = 0.02, \
     [LEVEL_NEAR] = (near), [LEVEL_SWAPPED] = 0.005, [LEVEL_DIFFERENT] = (different)}
#define GRADES(equal, one_edit, nearly_all, contained, most, half, some, few, different) \
    {[LEVEL_EQUAL] = (equal), [LEVEL_ONE_EDIT] = (one_edit), [LEVEL_NEARLY_ALL_WORDS] = (nearly_all), \
     [LEVEL_CONTAINED] = (contained), [LEVEL_MOST_WORDS] = (most), [LEVEL_HALF_THE_WORDS] = (half), \
     [LEVEL_SOME_WORDS] = (some), [LEVEL_FEW_WORDS] = (few), [LEVEL_DIFFERENT] = (different)}
#define LEADS(by_far, best, tied, for_one, outdone) \
    {[LEVEL_BEST_BY_FAR] = (by_far), [LEVEL_BEST] = (best), [LEVEL_TIED] = (tied), \
     [LEVEL_BEST_FOR_ONE] = (for_one), [LEVEL_OUTDONE] = (outdone)}

static const by_level duplicates[FACT_KIND_COUNT] = {
    [FACT_GIVEN] = {[LEVEL_EQUAL] = 0.72, [LEVEL_ONE_EDIT] = 0.08, [LEVEL_VARIANT] = 0.07, [LEVEL_TWO_EDITS] = 0.02,
                    [LEVEL_CONTAINED] = 0.005, [LEVEL_NEAR] = 0.01, [LEVEL_SIMILAR] = 0.01, [LEVEL_INITIAL] = 0.04,
                    [LEVEL_SWAPPED] = 0.025, [LEVEL_RESEMBLES] = 0.003, [LEVEL_UNHEARD_OF] = 0.004, [LEVEL_DIFFERENT] = 0.012},
    [FACT_MIDDLE] = {[LEVEL_EQUAL] = 0.4, [LEVEL_ONE_EDIT] = 0.05, [LEVEL_TWO_EDITS] = 0.01, [LEVEL_CONTAINED] = 0.1,
                     [LEVEL_INITIAL] = 0.35, [LEVEL_MOST_WORDS] = 0.01, [LEVEL_SOME_WORDS] = 0.01, [LEVEL_DIFFERENT] = 0.06},
    [FACT_FAMILY] = {[LEVEL_EQUAL] = 0.74, [LEVEL_ONE_EDIT] = 0.08, [LEVEL_VARIANT] = 0.02, [LEVEL_TWO_EDITS] = 0.02,
                     [LEVEL_CONTAINED] = 0.04, [LEVEL_NEAR] = 0.01, [LEVEL_SIMILAR] = 0.01, [LEVEL_INITIAL] = 0.005,
                     [LEVEL_MOST_WORDS] = 0.005, [LEVEL_SWAPPED] = 0.01, [LEVEL_SOME_WORDS] = 0.005, [LEVEL_RESEMBLES] = 0.005, [LEVEL_DIFFERENT] = 0.05},
    [FACT_SUFFIX] = {[LEVEL_EQUAL] = 0.99, [LEVEL_DIFFERENT] = 0.002},
    [FACT_BIRTH] = {[LEVEL_EQUAL] = 0.8, [LEVEL_ONE_EDIT] = 0.07, [LEVEL_VARIANT] = 0.005, [LEVEL_TWO_EDITS] = 0.008, [LEVEL_ONE_PART] = 0.008,
                    [LEVEL_CONTAINED] = 0.05, [LEVEL_NEAR] = 0.01, [LEVEL_SIMILAR] = 0.004, [LEVEL_SOME_WORDS] = 0.003,
                    [LEVEL_SWAPPED] = 0.005, [LEVEL_DIFFERENT] = 0.02},
    [FACT_SEX] = {[LEVEL_EQUAL] = 0.98, [LEVEL_DIFFERENT] = 0.02},
    [FACT_EMAIL] = {[LEVEL_EQUAL] = 0.65, [LEVEL_ONE_EDIT] = 0.04, [LEVEL_TWO_EDITS] = 0.01, [LEVEL_VARIANT] = 0.05,
                    [LEVEL_DIFFERENT] = 0.25},
    [FACT_PHONE] = DIGITS(0.67, 0, 0.25),
    [FACT_HOUSE] = DIGITS(0.88, 0.01, 0.03),
    [FACT_UNIT] = DIGITS(0.88, 0.02, 0.02),
    [FACT_POSTCODE] = DIGITS(0.88, 0, 0.03),
    [FACT_POINT] = {[LEVEL_EQUAL] = 0.85, [LEVEL_NEAR] = 0.1, [LEVEL_SIMILAR] = 0.03, [LEVEL_DIFFERENT] = 0.02},
    [FACT_MODEL] = {[LEVEL_EQUAL] = 0.4, [LEVEL_CONTAINED] = 0.1, [LEVEL_NEARLY_ALL_WORDS] = 0.3, [LEVEL_MOST_WORDS] = 0.13,
                    [LEVEL_SOME_WORDS] = 0.03, [LEVEL_FEW_WORDS] = 0.02, [LEVEL_DIFFERENT] = 0.001},
    [FACT_MIXED] = GRADES(0.1, 0.1, 0.25, 0.1, 0.2, 0.15, 0.07, 0.02, 0.01),
    [FACT_WHOLE] = GRADES(0.1, 0.05, 0.2, 0.15, 0.2, 0.15, 0.1, 0.04, 0.01),
    [FACT_LEAD] = LEADS(0.4, 0.15, 0.2, 0.1, 0.15),
    [FACT_AGE] = DIGITS(0.7, 0.17, 0.05),
    [FACT_ID] = DIGITS(0.9, 0, 0.02),
    [FACT_STREET] = SPELLING(0.7, 0.03),
    [FACT_AREA] = SPELLING(0.8, 0.04),
    [FACT_NAME] = GRADES(0.42, 0.1, 0.16, 0.12, 0.1, 0.05, 0.025, 0.015, 0.01),
    [FACT_LONG_TEXT] = GRADES(0.2, 0.02, 0.2, 0.1, 0.12, 0.1, 0.08, 0.08, 0.1),
    [FACT_CATEGORY] = {[LEVEL_EQUAL] = 0.75, [LEVEL_ONE_EDIT] = 0.02, [LEVEL_CONTAINED] = 0.02, [LEVEL_DIFFERENT] = 0.2},
    [FACT_NUMBER] = {[LEVEL_EQUAL] = 0.5, [LEVEL_NEAR] = 0.2, [LEVEL_SIMILAR] = 0.15, [LEVEL_DIFFERENT] = 0.15},
    [FACT_TEXT] = SPELLING(0.72, 0.06),
    [FACT_CODE] = DIGITS(0.8, 0, 0.08),
    [FACT_DATE] = DIGITS(0.75, 0, 0.15),
    [FACT_EXACT] = {[LEVEL_EQUAL] = 0.9, [LEVEL_DIFFERENT] = 0.1},
    [FACT_DECISIVE] = {[LEVEL_EQUAL] = 1},
};

static const by_level look_alikes[FACT_KIND_COUNT] = {
    [FACT_MODEL] = {[LEVEL_EQUAL] = 0.01, [LEVEL_CONTAINED] = 0.02, [LEVEL_NEARLY_ALL_WORDS] = 0.05, [LEVEL_MOST_WORDS] = 0.07,
                    [LEVEL_SOME_WORDS] = 0.2, [LEVEL_FEW_WORDS] = 0.3, [LEVEL_DIFFERENT] = 0.4},
    [FACT_MIXED] = GRADES(0.001, 0.001, 0.002, 0.005, 0.01, 0.04, 0.15, 0.4, 0.4),
    [FACT_WHOLE] = GRADES(0.001, 0.002, 0.02, 0.02, 0.06, 0.15, 0.25, 0.3, 0.2),
    [FACT_LEAD] = LEADS(0.03, 0.07, 0.15, 0.2, 0.55),
    [FACT_NAME] = GRADES(0.005, 0.005, 0.02, 0.04, 0.09, 0.19, 0.25, 0.2, 0.2),
    [FACT_LONG_TEXT] = GRADES(0.01, 0.005, 0.03, 0.02, 0.04, 0.06, 0.1, 0.2, 0.55),
};

static const by_level strangers = {
    [LEVEL_EQUAL] = 0.005, [LEVEL_ONE_EDIT] = 0.002, [LEVEL_VARIANT] = 0.002, [LEVEL_TWO_EDITS] = 0.005,
    [LEVEL_ONE_PART] = 0.004, [LEVEL_NEARLY_ALL_WORDS] = 0.002, [LEVEL_CONTAINED] = 0.003, [LEVEL_MOST_WORDS] = 0.006, [LEVEL_NEAR] = 0.005,
    [LEVEL_SIMILAR] = 0.004, [LEVEL_INITIAL] = 0.005, [LEVEL_SWAPPED] = 0.001, [LEVEL_HALF_THE_WORDS] = 0.008,
    [LEVEL_SOME_WORDS] = 0.02, [LEVEL_FEW_WORDS] = 0.02, [LEVEL_RESEMBLES] = 0.02, [LEVEL_UNHEARD_OF] = 0.02, [LEVEL_DIFFERENT] = 0.88};

#define NEVER     {0.002, 0.002, 0.002}
#define RARELY    {0.02, 0.005, 0.025}
#define SELDOM    {0.03, 0.005, 0.15}
#define SOMETIMES {0.15, 0.02, 0.5}
#define MAYBE     {0.5, 0.02, 0.98}
#define MOSTLY    {0.9, 0.6, 0.99}
#define ALWAYS    {0.98, 0.95, 0.995}

/* What a table does not name, the rival shares MAYBE. Each rival has a fact that it hardly ever shares. Otherwise it
 * could explain every duplicate as well. */
static const struct belief sharing[RIVAL_COUNT][FACT_KIND_COUNT] = {
    /* A son may have his father's given name. */
    [RIVAL_RELATIVE] = {[FACT_GIVEN] = RARELY, [FACT_MIDDLE] = {0.2, 0.02, 0.95}, [FACT_FAMILY] = MOSTLY, [FACT_SUFFIX] = NEVER,
                        [FACT_BIRTH] = NEVER, [FACT_SEX] = NEVER, [FACT_EMAIL] = SOMETIMES, [FACT_AGE] = SELDOM,
                        [FACT_ID] = NEVER, [FACT_HOUSE] = ALWAYS, [FACT_UNIT] = ALWAYS, [FACT_STREET] = ALWAYS,
                        [FACT_AREA] = ALWAYS, [FACT_POSTCODE] = ALWAYS, [FACT_POINT] = ALWAYS, [FACT_NAME] = SELDOM},
    [RIVAL_TWIN] = {[FACT_GIVEN] = NEVER, [FACT_MIDDLE] = {0.2, 0.02, 0.98}, [FACT_FAMILY] = ALWAYS, [FACT_BIRTH] = ALWAYS,
                    [FACT_SEX] = {0.3, 0.002, 0.4}, [FACT_EMAIL] = SELDOM, [FACT_AGE] = ALWAYS, [FACT_ID] = NEVER,
                    [FACT_HOUSE] = ALWAYS, [FACT_UNIT] = ALWAYS, [FACT_STREET] = ALWAYS, [FACT_AREA] = ALWAYS,
                    [FACT_POSTCODE] = ALWAYS, [FACT_POINT] = ALWAYS},
    [RIVAL_NEIGHBOUR] = {[FACT_GIVEN] = NEVER, [FACT_MIDDLE] = NEVER, [FACT_FAMILY] = NEVER, [FACT_SUFFIX] = NEVER,
                         [FACT_BIRTH] = NEVER, [FACT_SEX] = NEVER, [FACT_EMAIL] = SELDOM, [FACT_PHONE] = SOMETIMES,
                         [FACT_AGE] = NEVER, [FACT_ID] = NEVER, [FACT_HOUSE] = {0.1, 0.02, 0.15}, [FACT_UNIT] = SELDOM,
                         [FACT_STREET] = ALWAYS, [FACT_AREA] = ALWAYS, [FACT_POSTCODE] = MOSTLY, [FACT_NAME] = NEVER,
                         [FACT_MODEL] = NEVER},
    [RIVAL_BRANCH] = {[FACT_NAME] = ALWAYS, [FACT_HOUSE] = NEVER, [FACT_UNIT] = NEVER, [FACT_STREET] = SELDOM,
                      [FACT_POSTCODE] = SOMETIMES, [FACT_POINT] = NEVER, [FACT_PHONE] = SOMETIMES, [FACT_ID] = SOMETIMES},
    [RIVAL_LOOK_ALIKE] = {[FACT_HOUSE] = SELDOM, [FACT_UNIT] = SELDOM, [FACT_STREET] = SELDOM, [FACT_POSTCODE] = SOMETIMES,
                          [FACT_POINT] = SELDOM, [FACT_PHONE] = SELDOM, [FACT_EMAIL] = SELDOM, [FACT_ID] = NEVER,
                          [FACT_NUMBER] = SOMETIMES},
};
// clang-format on

static void spread(const by_level table, double least, by_level shares)
{
    double sum = 0;
    for (int level = 0; level < LEVEL_COUNT; level++)
        sum += shares[level] = fmax(table[level], least);
    for (int level = 0; level < LEVEL_COUNT; level++)
        shares[level] /= sum;
}

void belief_of_duplicates(enum fact_kind kind, enum entity entity, by_level shares)
{
    /* Where the address is all that there is to a row, another number is another row. */
    static const by_level doors = {[LEVEL_EQUAL] = 0.98, [LEVEL_CONTAINED] = 0.005};
    bool is_door = (kind == FACT_HOUSE || kind == FACT_UNIT) && entity == ENTITY_ADDRESS;
    spread(is_door ? doors : duplicates[kind], LEAST_M, shares);
}

void belief_of_strangers(enum fact_kind kind, by_level shares)
{
    static const by_level two_values = {[LEVEL_EQUAL] = 0.5, [LEVEL_DIFFERENT] = 0.5};
    spread(kind == FACT_SEX || kind == FACT_SUFFIX ? two_values : strangers, LEAST_U, shares);
}

bool belief_of_look_alikes(enum fact_kind kind, by_level shares)
{
    spread(look_alikes[kind], LEAST_M, shares);
    return fact_is_graded(kind) || kind == FACT_MODEL || kind == FACT_LEAD;
}

double belief_most_different(enum fact_kind kind, enum entity entity)
{
    if (kind == FACT_HOUSE || kind == FACT_UNIT || kind == FACT_STREET)
        return entity == ENTITY_ADDRESS ? 0.005 : 0.3;
    if (kind == FACT_SUFFIX || kind == FACT_MODEL)
        return 0.005;
    return fact_is_personal(kind) || kind == FACT_NAME ? 0.2 : kind == FACT_FAMILY ? 0.3 : 1;
}

bool belief_has_rival(enum rival_kind rival, const struct model *model)
{
    enum entity entity = model->profile.entity;
    const struct facts *facts = &model->facts;
    bool has_street = facts_find(facts, FACT_STREET) != NO_FACT;
    switch (rival) {
    case RIVAL_RELATIVE:
        return entity == ENTITY_PERSON;
    case RIVAL_TWIN:
        return entity == ENTITY_PERSON && facts->single[FACT_GIVEN] != NO_FACT &&
               facts->single[FACT_BIRTH] != NO_FACT;
    case RIVAL_NEIGHBOUR:
        return has_street;
    case RIVAL_BRANCH:
        return entity != ENTITY_THING && has_street && facts_find(facts, FACT_NAME) != NO_FACT;
    default:
        return facts->single[FACT_LEAD] != NO_FACT;
    }
}

struct belief belief_of_sharing(enum rival_kind rival, enum fact_kind kind)
{
    return sharing[rival][kind].most > 0 ? sharing[rival][kind] : (struct belief)MAYBE;
}

struct belief belief_of_moving(enum entity entity)
{
    if (entity == ENTITY_ADDRESS || entity == ENTITY_HOUSEHOLD)
        return (struct belief){0, 0, 0};
    return entity == ENTITY_PERSON ? (struct belief){0.1, 0.002, 0.6} : (struct belief){0.03, 0.002, 0.5};
}

double belief_of_rival_elsewhere(enum rival_kind rival)
{
    return rival <= RIVAL_TWIN ? 0.15 : rival == RIVAL_NEIGHBOUR ? 0.01 : 0.95;
}

double belief_of_rival_pairs(enum rival_kind rival)
{
    return rival == RIVAL_TWIN ? 0.08 : 0.4;
}

void belief_of_twins_names(by_level shares)
{
    static const by_level least = {
        [LEVEL_TWO_EDITS] = 0.02, [LEVEL_NEAR] = 0.02, [LEVEL_SIMILAR] = 0.02, [LEVEL_RESEMBLES] = 0.06};
    for (int level = 0; level < LEVEL_COUNT; level++)
        shares[level] = fmax(shares[level], least[level]);
}

bool belief_is_in_doubt(const struct facts *facts, uint32_t fact)
{
    enum fact_kind kind = facts_kind(facts, fact);
    bool is_person = facts->single[FACT_GIVEN] != NO_FACT || facts->single[FACT_FAMILY] != NO_FACT;
    bool is_named = is_person || facts->single[FACT_LEAD] != NO_FACT;
    return is_named && kind >= FACT_LONG_TEXT && kind <= FACT_DATE &&
           (is_person || fact != facts_find_main_text(facts));
}
