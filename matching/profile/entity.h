/* What a row stands for. It decides which facts are evidence, and what else a record can be mistaken for. */
#pragma once

enum entity {
    ENTITY_UNKNOWN,
    ENTITY_PERSON,
    ENTITY_HOUSEHOLD,
    ENTITY_ORGANISATION,
    ENTITY_ADDRESS,
    ENTITY_THING,
};

/* Ends with NULL. ENTITY_UNKNOWN is called "auto". */
extern const char *const entity_names[];
