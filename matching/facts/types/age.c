/* A person's age, which goes up between one record and the next. */
#include "matching/compare/compare.h"
#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/values/code.h"

#define GENERATION 15 /* years, at least */

enum {
    EQUAL,
    ONE_EDIT,
    NEAR, /* within two years */
    YEARS_APART,
    DIFFERENT, /* by a generation */
};

static const struct level levels[] = {
    [EQUAL] = LEVEL("equal", 0.7, 0.005, SAME),
    [ONE_EDIT] = LEVEL("one_edit", 0.05, 0.002, SLIP),
    [NEAR] = LEVEL("near", 0.17, 0.005, PARTIAL),
    [YEARS_APART] = LEVEL("years_apart", 0.04, 0.25, PARTIAL),
    [DIFFERENT] = LEVEL("different", 0.004, 0, NONE),
};

static struct agreement compare_numbers(struct field field, struct cell a, struct cell b)
{
    uint32_t apart = max_u32(cell_number(a), cell_number(b)) - min_u32(cell_number(a), cell_number(b));
    if (apart <= 2)
        return near_agreement(field, NEAR, a, b);
    if (apart >= GENERATION)
        return agreement_at(DIFFERENT);
    struct agreement typed = compare_codes(field, a, b);
    return typed.level == CODE_ONE_EDIT ? (struct agreement){ONE_EDIT, typed.rarity}
                                        : agreement_at(YEARS_APART);
}

/* Beside two birth dates it only says the same again. */
static void compare_ages(struct field field, struct agreement *agreements)
{
    struct field birth = field_used(field, 0);
    agreements[field.fact] = field_a(birth).length && field_b(birth).length
                                 ? agreement_at(LEVEL_MISSING)
                                 : compare_values(field, compare_numbers);
}

static const struct fact_type age_fact = {
    .name = "age",
    .traits = FACT_INDIVIDUAL | FACT_LASTING,
    LEVELS(levels),
    .sharing =
        {[RIVAL_RELATIVE] = SHARED_SELDOM, [RIVAL_TWIN] = SHARED_ALWAYS, [RIVAL_NEIGHBOUR] = SHARED_NEVER},
    .hides_rival = RIVAL_RELATIVE, /* a father and a son of one name */
    .uses = {&birth_fact},
    .compare_records = compare_ages,
};

static void read_age(const struct role_input *input)
{
    code_read(input->own, input->text, input->folded);
}

static bool fits(const struct column_stats *column)
{
    return column_lies_within(column, 0, 120);
}

const struct role age_role = {
    .name = "age",
    .traits = ROLE_SHARED_BY_MANY,
    .headers = "age, idade, edad, alter, 年齢, 年龄",
    .fits = fits,
    .fact = &age_fact,
    .read = read_age,
};
