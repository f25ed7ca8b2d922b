#include "matching/profile/overrides.h"

#include <math.h>

#include "matching/facts/catalogue.h"
#include "matching/profile/rule.h"

static int apply_roles(const struct text_list *given, struct profile *profile, struct error *error)
{
    for (size_t i = 0; i < given->count; i += 2) {
        uint32_t column;
        if (profile_find_column(profile, given->items[i], &column, error) ||
            role_parse(given->items[i + 1], &profile->columns[column].role, error))
            return -1;
        profile->columns[column].settled = true;
        profile->columns[column].subject = SUBJECT_ENTITY;
        profile->columns[column].grounds = GROUNDS_USER;
        profile->columns[column].is_doubted = false;
    }
    return 0;
}

static int apply_subjects(const struct text_list *given, struct profile *profile, struct error *error)
{
    for (size_t i = 0; i < given->count; i += 2) {
        uint32_t column;
        if (profile_find_column(profile, given->items[i], &column, error) ||
            column_subject_parse(given->items[i + 1], &profile->columns[column].subject, error))
            return -1;
        profile->columns[column].grounds = GROUNDS_USER;
        profile->columns[column].is_doubted = false;
    }
    return 0;
}

static int read_scale(const char *text, int *scale, struct error *error)
{
    char *end;
    double factor = strtod(text, &end);
    if (end == text || *end || !(factor >= 0 && factor <= MOST_SCALE))
        return error_set(error, STATUS_USAGE, "\"%s\" is not a factor from 0 to %d", text, MOST_SCALE);
    *scale = (int)lround(factor * 100);
    return 0;
}

/* Gives the columns a rule's bit, unless a saved model has that rule already. */
static int join_columns(const u32_array *columns, struct profile *profile, struct error *error)
{
    uint32_t used = 0, in_all = UINT32_MAX, in_others = 0;
    for (uint32_t column = 0, next = 0; column < profile->column_count; column++) {
        uint32_t rules = profile->columns[column].joined_rules;
        bool is_part = next < columns->count && columns->items[next] == column;
        next += is_part;
        used |= rules;
        in_all &= is_part ? rules : UINT32_MAX;
        in_others |= is_part ? 0 : rules;
    }
    uint32_t unused = ~used & (used + 1);
    if (in_all & ~in_others)
        return 0;
    if (unused >> MOST_JOINED_RULES)
        return error_set(error, STATUS_USAGE, "at most %d rules can join columns; leave some out",
                         MOST_JOINED_RULES);
    for (size_t i = 0; i < columns->count; i++)
        profile->columns[columns->items[i]].joined_rules |= unused;
    return 0;
}

static int apply_rule(const char *rule, struct profile *profile, struct error *error)
{
    u32_array parts = {0}; /* fields, and then columns */
    int result = rule_find_fields(profile->schema, rule, &parts, error);
    for (size_t i = 0; !result && i < parts.count; i++)
        result = profile_find_column(profile, profile->schema->names.items[parts.items[i]], &parts.items[i],
                                     error);
    sort_u32(parts.items, parts.count);
    parts.count = unique_u32(parts.items, parts.count);
    if (!result && parts.count == 1)
        profile->columns[*parts.items].decisive = true;
    else if (!result)
        result = join_columns(&parts, profile, error);
    array_free(&parts);
    return result;
}

int overrides_apply(const struct overrides *overrides, struct profile *profile, struct error *error)
{
    uint32_t column;
    if (overrides->entity != ENTITY_UNKNOWN) {
        profile->entity = (enum entity)overrides->entity;
        profile->entity_settled = profile->entity_is_given = true;
    }
    if (apply_roles(&overrides->roles, profile, error))
        return error_wrap(error, "roles");
    if (apply_subjects(&overrides->subjects, profile, error))
        return error_wrap(error, "subjects");
    for (size_t i = 0; i < overrides->weights.count; i += 2)
        if (profile_find_column(profile, overrides->weights.items[i], &column, error) ||
            read_scale(overrides->weights.items[i + 1], &profile->columns[column].scale, error))
            return error_wrap(error, "weights");
    for (size_t i = 0; i < overrides->same_if_equal.count; i++)
        if (apply_rule(overrides->same_if_equal.items[i], profile, error))
            return error_wrap(error, "same_if_equal");
    return 0;
}
