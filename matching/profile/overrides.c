#include "matching/profile/overrides.h"

#include <math.h>

#include "matching/facts/catalogue.h"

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

int overrides_apply(const struct overrides *overrides, struct profile *profile, struct error *error)
{
    uint32_t column;
    if (overrides->entity != ENTITY_UNKNOWN) {
        profile->entity = (enum entity)overrides->entity;
        profile->entity_settled = true;
    }
    if (apply_roles(&overrides->roles, profile, error))
        return error_wrap(error, "roles");
    if (apply_subjects(&overrides->subjects, profile, error))
        return error_wrap(error, "subjects");
    for (size_t i = 0; i < overrides->weights.count; i += 2)
        if (profile_find_column(profile, overrides->weights.items[i], &column, error) ||
            read_scale(overrides->weights.items[i + 1], &profile->columns[column].scale, error))
            return error_wrap(error, "weights");
    for (size_t i = 0; i < overrides->same_if_equal.count; i++) {
        if (profile_find_column(profile, overrides->same_if_equal.items[i], &column, error))
            return error_wrap(error, "same_if_equal");
        profile->columns[column].decisive = true;
    }
    return 0;
}
