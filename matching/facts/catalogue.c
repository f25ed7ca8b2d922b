#include "matching/facts/catalogue.h"

#include "common/text/text.h"

#define ADDRESS_OF_ROLE(name) &name##_role,
const struct role *const all_roles[ROLE_COUNT] = {EACH_ROLE(ADDRESS_OF_ROLE)};

uint32_t role_place(const struct role *role)
{
    uint32_t place = 0;
    while (place + 1 < ROLE_COUNT && all_roles[place] != role)
        place++;
    return place;
}

const struct role *role_named(struct cell name)
{
    for (size_t i = 0; i < ROLE_COUNT; i++)
        if (cell_is(name, all_roles[i]->name))
            return all_roles[i];
    return NULL;
}

int role_parse(const char *name, const struct role **role, struct error *error)
{
    const struct role *found = role_named(cell_of_text(name));
    if (found) {
        *role = found;
        return 0;
    }
    const char *names[ROLE_COUNT];
    for (size_t i = 0; i < ROLE_COUNT; i++)
        names[i] = all_roles[i]->name;
    return error_set(error, STATUS_USAGE, "\"%s\" is not a role of column; %s", name,
                     text_suggest(name, names, ROLE_COUNT).text);
}
