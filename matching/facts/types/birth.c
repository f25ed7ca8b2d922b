/* A date of birth, from one column or from a year, a month and a day. Any of the three may be unknown. */
#include "matching/compare/plain.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/search/keyring.h"
#include "matching/values/date.h"

enum {
    EQUAL,
    ONE_EDIT,
    OTHER_CENTURY, /* a year of two digits was put in the wrong one */
    TWO_EDITS,
    SAME_YEAR, /* one is known only in part, and its month or its day differs */
    ONE_PART,  /* the day, the month or the year alone differs */
    CONTAINED, /* they agree in all that both know */
    NEAR,      /* one is known only in part, and they are a year apart */
    SIMILAR,   /* two years */
    SWAPPED,
    YEARS_APART, /* up to five */
    DIFFERENT,
};

// clang-format off
static const struct level levels[] = {
    [EQUAL]         = LEVEL("equal",         0.8,   0.005, SAME),
    [ONE_EDIT]      = LEVEL("one_edit",      0.07,  0.002, SLIP),
    [OTHER_CENTURY] = LEVEL("other_century", 0.005, 0.002, SLIP),
    [TWO_EDITS]     = LEVEL("two_edits",     0.008, 0.005, SLIP),
    [SAME_YEAR]     = LEVEL("same_year",     0.008, 0.005, PARTIAL),
    [ONE_PART]      = LEVEL("one_part",      0.008, 0.004, PARTIAL),
    [CONTAINED]     = LEVEL("contained",     0.05,  0.003, PARTIAL),
    [NEAR]          = LEVEL("near",          0.01,  0.005, PARTIAL),
    [SIMILAR]       = LEVEL("similar",       0.004, 0.004, PARTIAL),
    [SWAPPED]       = LEVEL("swapped",       0.005, 0.001, PARTIAL),
    [YEARS_APART]   = LEVEL("years_apart",   0.003, 0.02, PARTIAL),
    [DIFFERENT]     = LEVEL("different",     0.02,  0,     NONE),
};
// clang-format on

static bool parts_agree(uint32_t a, uint32_t b)
{
    return !a || !b || a == b;
}

/* A date that lacks its day or its month is often worked out from an age, and so is a year or two off. */
static unsigned level_of_partial(struct date one, struct date other)
{
    bool rest_agrees = parts_agree(one.month, other.month) && parts_agree(one.day, other.day),
         share_a_part = (one.year && one.year == other.year) || (one.month && one.month == other.month) ||
                        (one.day && one.day == other.day);
    int years = one.year && other.year ? abs((int)one.year - (int)other.year) : 0;
    if (!years && rest_agrees)
        return share_a_part ? CONTAINED : LEVEL_MISSING;
    if (!years && share_a_part)
        return SAME_YEAR;
    if (!rest_agrees || years > 5)
        return DIFFERENT;
    return years == 1 ? NEAR : years == 2 ? SIMILAR : YEARS_APART;
}

static unsigned level_of(struct field field, struct cell a, struct cell b)
{
    static const uint8_t of_dates[] = {
        [CODE_ONE_EDIT] = ONE_EDIT, [CODE_TWO_EDITS] = TWO_EDITS, [CODE_DIFFERENT] = DIFFERENT};
    struct date one, other;
    bool are_dates = date_of_cell(a, &one) && date_of_cell(b, &other);
    if (are_dates && (!one.year || !one.month || !one.day || !other.year || !other.month || !other.day))
        return level_of_partial(one, other);
    if (are_dates && one.month == other.month && one.day == other.day && one.year % 100 == other.year % 100)
        return OTHER_CENTURY;
    unsigned level = of_dates[compare_dates(field, a, b).level];
    bool differ_in_one =
        are_dates && (one.year == other.year) + (one.month == other.month) + (one.day == other.day) == 2;
    return level != ONE_EDIT && differ_in_one ? ONE_PART : level;
}

/* Where births are known only in part, the equal ones are no measure for the rest, so rarity is left out. */
static struct agreement compare_births(struct field field, struct cell a, struct cell b)
{
    return agreement_at(level_of(field, a, b));
}

static void add_keys(struct keyring *keyring, uint32_t fact)
{
    if (!facts_are_easily_found(keyring->facts))
        keyring_add_pair(keyring, key_part(keyring->cells[fact]), 1);
}

static void drop_filler(struct buffer *text)
{
    struct date date;
    if (date_of_cell(cell_of(text), &date) && date_is_filler(date))
        text->size = 0;
}

const struct fact_type birth_fact = {
    .name = "birth",
    .traits = FACT_SINGLE | FACT_INDIVIDUAL | FACT_LASTING | FACT_PINS,
    LEVELS(levels),
    .most_different = 0.2,
    .sharing =
        {[RIVAL_RELATIVE] = SHARED_NEVER, [RIVAL_TWIN] = SHARED_ALWAYS, [RIVAL_NEIGHBOUR] = SHARED_NEVER},
    .hides_rival = RIVAL_RELATIVE, /* a father and a son of one name */
    .swap_group = SWAP_DATES,
    .swapped = SWAPPED,
    .compare = compare_births,
    .add_keys = add_keys,
    .finish = drop_filler,
};

static void read_date(const struct role_input *input)
{
    date_or_digits_append(input->own, input->text, input->folded, input->month_first);
}

/* Fills in the parts that are still unknown. */
static void add_parts(struct buffer *text, struct date parts)
{
    struct date date = {0};
    if ((!parts.year && !parts.month && !parts.day) || (text->size && !date_of_cell(cell_of(text), &date)))
        return;
    text->size = 0;
    date_append(text, (struct date){date.year ? date.year : parts.year, date.month ? date.month : parts.month,
                                    date.day ? date.day : parts.day});
}

static void read_year(const struct role_input *input)
{
    add_parts(input->own, (struct date){.year = cell_number(input->folded)});
}

static void read_month(const struct role_input *input)
{
    add_parts(input->own, (struct date){.month = date_read_month(input->folded)});
}

static void read_day(const struct role_input *input)
{
    add_parts(input->own, (struct date){.day = cell_number(input->folded)});
}

static bool has_dates(const struct column_stats *column)
{
    return column->shapes[SHAPE_ANY_DATE] > 0.5;
}

static bool has_years(const struct column_stats *column)
{
    return column_lies_within(column, 0, 2040);
}

static bool has_months(const struct column_stats *column)
{
    return column->distinct <= FEW_VALUES;
}

static bool has_days(const struct column_stats *column)
{
    return column_lies_within(column, 1, 31);
}

const struct role birth_date_role = {
    .name = "birth_date",
    .traits = ROLE_IDENTIFIES | ROLE_HAS_DATES | ROLE_SHARED_BY_FEW,
    .headers = "birth, born, dob, birthdate, birthday, bday, bdate, birth+date, nascimento, nasc, dtnasc, "
               "datanascimento, nacimiento, fnac, fecha+nac, geburtsdatum, geboren, geburtstag, naissance,"
               " nascita, geboortedatum, 生年月日, 出生日期",
    .fits = has_dates,
    .fact = &birth_fact,
    .read_order = -1,
    .read = read_date,
};

const struct role birth_year_role = {
    .name = "birth_year",
    .traits = ROLE_IDENTIFIES | ROLE_SHARED_BY_MANY,
    .headers = "birth+year, birth+yr, born+year, dob+year, dob+yr, dob+y, yob, byear, birthyear, "
               "nascimento+ano, nasc+ano, nacimiento+ano, nacimiento+anio, geburtsjahr",
    .fits = has_years,
    .fact = &birth_fact,
    .part_of = &birth_date_role,
    .read = read_year,
};

const struct role birth_month_role = {
    .name = "birth_month",
    .traits = ROLE_IDENTIFIES | ROLE_SHARED_BY_MANY,
    .headers = "birth+month, born+month, dob+month, dob+mon, dob+m, bmonth, birthmonth, "
               "nascimento+mes, nasc+mes, nacimiento+mes, geburtsmonat",
    .fits = has_months,
    .fact = &birth_fact,
    .part_of = &birth_date_role,
    .read = read_month,
};

const struct role birth_day_role = {
    .name = "birth_day",
    .traits = ROLE_IDENTIFIES | ROLE_SHARED_BY_MANY,
    .headers = "birth+day, born+day, dob+day, dob+d, nascimento+dia, nasc+dia, nacimiento+dia",
    .fits = has_days,
    .fact = &birth_fact,
    .part_of = &birth_date_role,
    .read = read_day,
};
