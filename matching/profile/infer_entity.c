#include "matching/profile/infer_entity.h"

#include "matching/profile/dependence.h"

#define SLIPS 2
#define SOME_OCCUPANTS 0.2 /* of the rows that share an address */

/* The most varied column with the role. */
static uint32_t find_main(const struct inference *inference, const struct role *role)
{
    uint32_t best = inference->count;
    for (uint32_t column = 0; column < inference->count; column++)
        if (inference_role(inference, column) == role &&
            (best == inference->count || inference_values(inference, column)->distinct >
                                             1.3 * inference_values(inference, best)->distinct))
            best = column;
    return best;
}

static bool names_no_person(const struct inference *inference, uint32_t column)
{
    const struct column_stats *values = inference_values(inference, column);
    return inference->hints[column].entity || column_share(values, &name_role) > 0.25 ||
           values->shapes[SHAPE_NAME_WORD] + values->shapes[SHAPE_NAME_WORDS] < 0.5;
}

static bool is_about_people(const struct inference *inference)
{
    uint32_t name = find_main(inference, &name_role), person = find_main(inference, &full_name_role);
    /* A director's sex or a founder's birth makes no person of a firm. */
    bool is_named_otherwise = inference_is_common(inference, &name_role) &&
                              !inference_has_persons_name(inference) && names_no_person(inference, name);
    if ((inference_has_birth_or_sex(inference) && !is_named_otherwise) ||
        (inference_is_common(inference, &given_name_role) && inference_has(inference, &family_name_role)))
        return true;
    if (!inference_is_common(inference, &full_name_role) && inference_is_common(inference, &name_role))
        return false;
    if (name == inference->count || person == inference->count)
        return name == inference->count && inference_has_persons_name(inference);
    /* In a list of contacts, a title is a job's. Elsewhere the person may be its author or seller. */
    bool is_contact = inference->hints[person].is_bare && (inference_is_common(inference, &email_role) ||
                                                           inference_is_common(inference, &phone_role));
    bool is_thing = inference->hints[name].entity == ENTITY_THING && !is_contact;
    if (is_thing && name < person)
        return false;
    /* A firm with its contact, or a person with an employer? The row is about what varies more. */
    double names = inference_values(inference, name)->distinct,
           people = inference_values(inference, person)->distinct;
    return people > (name < person || is_thing ? 1.5 : 0.7) * names;
}

/* Where no two rows share a value, only a plain header such as "tax id" shows that it numbers the entity. */
static bool is_surely_own_number(const struct inference *inference, uint32_t column)
{
    const struct column_stats *values = inference_values(inference, column);
    const struct hint *hint = &inference->hints[column];
    return !values->filled || hint->is_bare ||
           (hint->role && (values->distinct < values->filled || values->filled < ENOUGH_VALUES));
}

/* Rows of one address have one parcel's or meter's number, but its occupants have a number each. One that
 * never recurs may only number the row. */
static bool numbers_occupants(const struct inference *inference)
{
    uint32_t address = find_main(inference, &address_role), number = find_main(inference, &id_number_role);
    return max_u32(address, number) < inference->count && is_surely_own_number(inference, number) &&
           !inference->profile->columns[number].is_doubted &&
           column_share_differing(inference->stats, address, number, SLIPS) > SOME_OCCUPANTS;
}

enum entity infer_entity(const struct inference *inference)
{
    bool has_address = inference_has(inference, &address_role);
    if (is_about_people(inference)) {
        bool has_individual =
            inference_has(inference, &given_name_role) || inference_has(inference, &full_name_role) ||
            inference_has_birth_or_sex(inference) || inference_has(inference, &id_number_role) ||
            inference_find_birth_dates(inference) < inference->count;
        return has_address && !has_individual ? ENTITY_HOUSEHOLD : ENTITY_PERSON;
    }
    uint32_t name = find_main(inference, &name_role);
    if (name == inference->count &&
        (inference_is_common(inference, &email_role) || numbers_occupants(inference)))
        return ENTITY_PERSON;
    if (name == inference->count)
        return inference_is_common(inference, &address_role) ? ENTITY_ADDRESS : ENTITY_THING;
    bool is_placed = has_address || inference_has(inference, &phone_role) ||
                     inference_has(inference, &city_role) || inference_has(inference, &postcode_role) ||
                     inference_has(inference, &latitude_role);
    if (inference->hints[name].entity)
        return inference->hints[name].entity;
    return is_placed || column_share(inference_values(inference, name), &name_role) > 0.25
               ? ENTITY_ORGANISATION
               : ENTITY_THING;
}

void infer_fit_to_entity(struct inference *inference)
{
    enum entity entity = inference->profile->entity;
    bool is_people = entity == ENTITY_PERSON || entity == ENTITY_HOUSEHOLD;
    uint32_t own = find_main(inference, !is_people                                    ? &name_role
                                        : inference_has(inference, &family_name_role) ? &family_name_role
                                                                                      : &full_name_role);
    if (entity == ENTITY_ADDRESS) /* its occupants' names keep their roles, whose facts an address lacks */
        return;
    if (own == inference->count) {
        /* The user's --entity may say that the names found are the other sort. */
        own = find_main(inference, is_people ? &name_role : &full_name_role);
        if (inference->profile->entity_settled)
            inference_assign(inference, own, is_people ? &full_name_role : &name_role);
    }
    for (uint32_t column = 0; column < inference->count; column++) {
        const struct role *role = inference_role(inference, column);
        bool is_other_name = role == &name_role ? column != own : role_has(role, ROLE_OF_NAME) && !is_people;
        if (is_other_name && (role != &name_role || own == inference->count ||
                              table_stats_filled_together(inference->stats, own, column) > 0.3))
            inference_assign(inference, column, &text_role);
        if (!is_people && role == &id_number_role && !is_surely_own_number(inference, column))
            inference_assign(inference, column, &code_role);
    }
}
