#include "matching/profile/entity.h"

#include <stddef.h>

const char *const entity_names[] = {
    [ENTITY_UNKNOWN] = "auto",
    [ENTITY_PERSON] = "person",
    [ENTITY_HOUSEHOLD] = "household",
    [ENTITY_ORGANISATION] = "organisation",
    [ENTITY_ADDRESS] = "address",
    [ENTITY_THING] = "thing",
    NULL,
};
