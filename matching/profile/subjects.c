#include "matching/profile/subjects.h"

#include "matching/profile/dependence.h"

#define FAR_MORE 1.5   /* distinct names */
#define FEW_ONE_IN 5   /* a pool has at most one value for so many names */
#define SEVERAL_ROWS 3 /* nearly every value of a pool has at least so many */
#define LARGEST_FAMILY 15
#define SLIPS 2 /* by which a duplicate's name or birth may differ */
#define MOSTLY 0.7
#define NEARLY_ALL 0.9

struct guess {
    struct profile *profile;
    const struct table_stats *stats;
    const struct hint *hints;
};

static void set_subject(struct column *column, enum column_subject subject, enum grounds grounds)
{
    if (column->grounds == GROUNDS_USER || column->grounds == GROUNDS_AGREEMENT ||
        column->grounds == GROUNDS_OTHER_NAME)
        return;
    column->subject = subject;
    column->grounds = grounds;
}

static bool is_common(const struct guess *guess, uint32_t column)
{
    return guess->stats->columns[column].filled >= COMMONLY_FILLED * guess->stats->row_count;
}

/* What the columns with one qualifier, or with none, say of who a row is. */
struct claim {
    uint32_t names, others; /* the most distinct values of a name, and of another telling column */
    bool may_name_person, has_contact;
};

static struct claim claim_of(const struct guess *guess, uint32_t qualifier)
{
    struct claim claim = {0};
    for (uint32_t column = 0; column < guess->profile->column_count; column++) {
        const struct role *role = guess->profile->columns[column].role;
        const struct column_stats *values = &guess->stats->columns[column];
        const struct hint *hint = &guess->hints[column];
        if (hint->qualifier != qualifier)
            continue;
        bool may_be_label = role == &text_role && !hint->role && values->mean_words >= 1.5;
        if (role_has(role, ROLE_NAMES) || may_be_label) {
            claim.names = max_u32(claim.names, values->distinct);
            claim.may_name_person |= !hint->entity && !may_be_label;
        } else if (!role_has(role, ROLE_SHARED_BY_MANY | ROLE_PLAIN) && role != &number_role) {
            claim.others = max_u32(claim.others, values->distinct);
            claim.has_contact |= role_has(role, ROLE_IDENTIFIES) && is_common(guess, column);
        }
    }
    return claim;
}

/* "agent_name" is the entity's in a list of agents. Returns the qualifier that is, or 0. */
static uint32_t find_own_qualifier(const struct guess *guess)
{
    struct claim rest = claim_of(guess, 0), best = {0};
    if (rest.names && rest.may_name_person && rest.has_contact)
        return 0;
    uint32_t own = 0;
    for (uint32_t column = 0; column < guess->profile->column_count; column++) {
        uint32_t qualifier = guess->hints[column].qualifier;
        struct claim claim = qualifier && qualifier != own ? claim_of(guess, qualifier) : best;
        if (qualifier &&
            (!own || claim.names > best.names || (claim.names == best.names && claim.others > best.others))) {
            best = claim;
            own = qualifier;
        }
    }
    if (rest.names)
        return best.names > FAR_MORE * rest.names ? own : 0;
    return FEW_ONE_IN * best.names > rest.others || best.others >= rest.others ? own : 0;
}

/* One input's `invoice_email` is the customer's, if no column names the invoice and the rows that have it
 * lack another input's `email`. */
static bool stands_in_for_own(const struct guess *guess, uint32_t column)
{
    const struct column *columns = guess->profile->columns;
    if (guess->hints[column].subject != SUBJECT_OCCASION ||
        !role_has(columns[column].role, ROLE_IDENTIFIES) ||
        claim_of(guess, guess->hints[column].qualifier).names)
        return false;
    bool does = false;
    for (uint32_t other = 0; other < guess->profile->column_count; other++) {
        if (columns[other].role != columns[column].role || guess->hints[other].qualifier)
            continue;
        if (table_stats_filled_together(guess->stats, other, column) > SELDOM)
            return false;
        does = true;
    }
    return does;
}

static void follow_headers(const struct guess *guess)
{
    uint32_t own = find_own_qualifier(guess);
    for (uint32_t column = 0; column < guess->profile->column_count; column++) {
        const struct hint *hint = &guess->hints[column];
        if (hint->qualifier && hint->qualifier != own && !stands_in_for_own(guess, column))
            set_subject(&guess->profile->columns[column], hint->subject, GROUNDS_HEADER);
        else
            set_subject(&guess->profile->columns[column], SUBJECT_ENTITY, GROUNDS_NONE);
    }
}

/* Whether the column draws on a few values, all of which recur. A filler is one such value among rare ones.
 */
static bool is_pool(const struct column_stats *column, uint32_t names)
{
    uint32_t recurring = 0, commonest = 0;
    for (size_t i = 0; i < column->values.count; i++) {
        uint32_t count = column->values.items[i].is_filler ? 0 : column->values.items[i].count;
        recurring += count >= SEVERAL_ROWS ? count : 0;
        commonest = max_u32(commonest, count);
    }
    return column->distinct * FEW_ONE_IN <= names &&
           recurring - commonest > NEARLY_ALL * (column->filled - commonest);
}

/* Whether rows that share a value of `key` nearly always share one of `other`, which has no more values. */
static bool determines(const struct table_stats *stats, uint32_t key, uint32_t other)
{
    uint32_t distinct = stats->columns[other].distinct;
    if (distinct < 2 || distinct > 2 * stats->columns[key].distinct)
        return false;
    double differing = column_share_differing(stats, key, other, 0);
    return differing >= 0 && differing < 1 - NEARLY_ALL;
}

static bool is_own(const struct guess *guess, uint32_t column)
{
    return guess->profile->columns[column].subject == SUBJECT_ENTITY;
}

/* A customer with many orders has few distinct values too, so a bare name is never set aside. */
static void set_pool_aside(const struct guess *guess, uint32_t key)
{
    const struct table_stats *stats = guess->stats;
    bool follows[RECORD_MOST_FIELDS];
    for (uint32_t column = 0; column < stats->column_count; column++) {
        follows[column] = is_own(guess, column) && determines(stats, key, column);
        if (follows[column] && guess->hints[column].is_bare && !guess->hints[column].entity &&
            role_has(guess->profile->columns[column].role, ROLE_NAMES))
            return;
    }
    for (uint32_t column = 0; column < stats->column_count; column++)
        if (follows[column])
            set_subject(&guess->profile->columns[column], SUBJECT_COMPANION, GROUNDS_FEW_VALUES);
}

/* A bare address stays the entity's, as that of a care home does. */
static bool is_shared_by_few(const struct guess *guess, uint32_t column)
{
    const struct role *role = guess->profile->columns[column].role;
    if (role == &address_role)
        return !guess->hints[column].is_bare && guess->stats->columns[column].shapes[SHAPE_LETTERS] < 0.3;
    return role_has(role, ROLE_SHARED_BY_FEW) && !role_has(role, ROLE_HAS_DATES);
}

/* Twenty-five mailboxes cannot be those of a thousand people, nor can the names that go with them. */
static void find_pools(const struct guess *guess)
{
    const struct column *columns = guess->profile->columns;
    uint32_t names = 0;
    for (uint32_t column = 0; column < guess->profile->column_count; column++)
        if (is_own(guess, column) && role_has(columns[column].role, ROLE_NAMES))
            names = max_u32(names, guess->stats->columns[column].distinct);
    uint32_t given = profile_find_role(guess->profile, &given_name_role),
             family = profile_find_role(guess->profile, &family_name_role);
    if (max_u32(given, family) < guess->profile->column_count)
        names = max_u32(names, table_stats_count_pairs(guess->stats, given, family));
    for (uint32_t column = 0; column < guess->profile->column_count; column++)
        if (is_own(guess, column) && is_shared_by_few(guess, column) && is_common(guess, column) &&
            is_pool(&guess->stats->columns[column], names))
            set_pool_aside(guess, column);
}

/* A value with more rows than a family has is one that people type where they have none. */
static bool has_filler(const struct column_stats *column)
{
    for (size_t i = 0; i < column->values.count; i++)
        if (!column->values.items[i].is_filler && column->values.items[i].count > LARGEST_FAMILY)
            return true;
    return false;
}

/* A number that people of other given names and births share, as a family does its policy's, is no id. */
static void find_shared_numbers(const struct guess *guess)
{
    struct profile *profile = guess->profile;
    const struct column_stats *values = guess->stats->columns;
    uint32_t given = profile_find_role(profile, &given_name_role),
             birth = profile_find_role(profile, &birth_date_role);
    given = given < profile->column_count ? given : profile_find_role(profile, &full_name_role);
    for (uint32_t column = 0; column < profile->column_count && max_u32(given, birth) < profile->column_count;
         column++)
        if (column_reading(&profile->columns[column]) == &id_number_role &&
            column_variety(&values[column]) < NEARLY_ALL && !has_filler(&values[column]) &&
            column_share_differing(guess->stats, column, given, SLIPS) > MOSTLY &&
            column_share_differing(guess->stats, column, birth, SLIPS) > MOSTLY)
            set_subject(&profile->columns[column], SUBJECT_COMPANION, GROUNDS_FEW_VALUES);
}

void subjects_guess(struct profile *profile, const struct table_stats *stats, const struct hint *hints,
                    bool has_all_rows)
{
    struct guess guess = {profile, stats, hints};
    for (uint32_t column = 0; column < profile->column_count && has_all_rows; column++) {
        profile->columns[column].is_doubted = false;
        if (profile->columns[column].grounds != GROUNDS_USER)
            profile->columns[column].grounds = GROUNDS_NONE;
    }
    follow_headers(&guess);
    find_pools(&guess);
    find_shared_numbers(&guess);
}
