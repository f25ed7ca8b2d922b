#include "matching/profile/inference.h"

#include <math.h>

const struct role *inference_role(const struct inference *inference, uint32_t column)
{
    if (column >= inference->count)
        return NULL;
    const struct column *about = &inference->profile->columns[column];
    if (about->subject != SUBJECT_ENTITY)
        return &none_role;
    if (about->role == &party_name_role)
        return inference->profile->entity == ENTITY_ORGANISATION ? &name_role : &full_name_role;
    return about->role == &addresses_role ? &address_role : about->role;
}

const struct column_stats *inference_values(const struct inference *inference, uint32_t column)
{
    return &inference->stats->columns[column];
}

bool inference_has(const struct inference *inference, const struct role *role)
{
    uint32_t column = 0;
    while (column < inference->count && inference_role(inference, column) != role)
        column++;
    return column < inference->count;
}

void inference_assign(struct inference *inference, uint32_t column, const struct role *role)
{
    if (column < inference->count && !inference->profile->columns[column].settled)
        inference->profile->columns[column].role = role;
}

bool inference_is_open(const struct inference *inference, uint32_t column, const struct role *role)
{
    return inference_role(inference, column) == role && !inference->profile->columns[column].settled &&
           !inference->hints[column].role && inference_values(inference, column)->filled;
}

double inference_share_filled(const struct inference *inference, const struct role *role)
{
    uint32_t filled = 0;
    for (uint32_t column = 0; column < inference->count; column++)
        filled += inference_role(inference, column) == role ? inference_values(inference, column)->filled : 0;
    return (double)filled / max_u32(inference->stats->row_count, 1);
}

bool inference_is_common(const struct inference *inference, const struct role *role)
{
    return inference_share_filled(inference, role) >= COMMONLY_FILLED;
}

uint32_t inference_find_birth_dates(const struct inference *inference)
{
    uint32_t oldest = inference->count;
    for (uint32_t column = 0; column < inference->count; column++)
        if (inference_is_open(inference, column, &date_role) &&
            column_has_old_dates(inference_values(inference, column)) &&
            (oldest == inference->count || inference_values(inference, column)->quartiles[2] <
                                               inference_values(inference, oldest)->quartiles[2]))
            oldest = column;
    return oldest;
}

bool inference_has_birth_or_sex(const struct inference *inference)
{
    return inference_has(inference, &sex_role) || inference_has(inference, &birth_date_role) ||
           inference_has(inference, &birth_year_role) || inference_has(inference, &age_role);
}

bool inference_has_persons_name(const struct inference *inference)
{
    return inference_share_filled(inference, &full_name_role) +
               fmax(inference_share_filled(inference, &given_name_role),
                    inference_share_filled(inference, &family_name_role)) >=
           COMMONLY_FILLED;
}
