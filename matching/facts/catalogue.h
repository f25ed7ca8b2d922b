/* Every role. A new one needs a file in types/ and a line here: see docs/internals/contributing.md. */
#pragma once

#include "common/base/error.h"
#include "matching/facts/role.h"

/* Where phrases of two roles fit a header equally well, the role that is listed first is tried first. */
#define EACH_ROLE(ROLE)                                                                                      \
    ROLE(none)                                                                                               \
    ROLE(category)                                                                                           \
    ROLE(url)                                                                                                \
    ROLE(ip_address)                                                                                         \
    ROLE(party)                                                                                              \
    ROLE(alias)                                                                                              \
    ROLE(text)                                                                                               \
    ROLE(email)                                                                                              \
    ROLE(phone)                                                                                              \
    ROLE(birth_year)                                                                                         \
    ROLE(birth_month)                                                                                        \
    ROLE(birth_day)                                                                                          \
    ROLE(birth_date)                                                                                         \
    ROLE(age)                                                                                                \
    ROLE(sex)                                                                                                \
    ROLE(id_number)                                                                                          \
    ROLE(model)                                                                                              \
    ROLE(suffix)                                                                                             \
    ROLE(honorific)                                                                                          \
    ROLE(middle_name)                                                                                        \
    ROLE(given_name)                                                                                         \
    ROLE(family_name)                                                                                        \
    ROLE(latitude)                                                                                           \
    ROLE(longitude)                                                                                          \
    ROLE(postcode)                                                                                           \
    ROLE(house_number)                                                                                       \
    ROLE(unit)                                                                                               \
    ROLE(city)                                                                                               \
    ROLE(region)                                                                                             \
    ROLE(address)                                                                                            \
    ROLE(addresses)                                                                                          \
    ROLE(former_address)                                                                                     \
    ROLE(long_text)                                                                                          \
    ROLE(full_name)                                                                                          \
    ROLE(name)                                                                                               \
    ROLE(party_name)                                                                                         \
    ROLE(number)                                                                                             \
    ROLE(date)                                                                                               \
    ROLE(mixed)                                                                                              \
    ROLE(code)                                                                                               \
    ROLE(exact)

#define DECLARE_ROLE(name) extern const struct role name##_role;
EACH_ROLE(DECLARE_ROLE)

#define PLACE_OF_ROLE(name) PLACE_OF_##name,
enum {
    EACH_ROLE(PLACE_OF_ROLE) ROLE_COUNT
};

extern const struct role *const all_roles[ROLE_COUNT];

/* The types of fact that files other than their own refer to. */
extern const struct fact_type alias_fact, given_fact, middle_fact, family_fact, suffix_fact, sex_fact,
    birth_fact, id_fact, email_fact, phone_fact, house_fact, unit_fact, street_fact, postcode_fact, name_fact,
    model_fact, long_text_fact, mixed_fact, whole_fact, lead_fact, decisive_fact, party_fact;

/* Takes NULL too. */
static inline bool role_has(const struct role *role, unsigned traits)
{
    return role && role->traits & traits;
}

/* Its place in `all_roles`. */
uint32_t role_place(const struct role *role);

/* NULL if there is none. */
const struct role *role_named(struct cell name);

/* A usage error suggests a role. */
int role_parse(const char *name, const struct role **role, struct error *error);
