/* The records that are equal in a decisive column. They must match even if the candidate search never brings
 * them together, so each value's holders are kept here in a chain, in order of arrival. */
#pragma once

#include "matching/roster.h"

#define NAMESAKE_NONE UINT32_MAX

struct namesake {
    uint32_t before, after;
};

struct namesakes {
    uint32_t column;
    struct tag_table newest; /* a hash of the value, to its newest holder plus two; or 1 if none is left */
    ARRAY(struct namesake) chain; /* by record */
};

void namesakes_free(struct namesakes *namesakes);

/* The newest record before `record` that has its value. */
uint32_t namesakes_find(struct namesakes *namesakes, const struct roster *roster, uint32_t record);
/* Call it for every record in turn, once the roster has it. */
void namesakes_add(struct namesakes *namesakes, const struct roster *roster, uint32_t record);
/* Call it while the roster still has the record. Returns the two that it stood between. */
struct namesake namesakes_delete(struct namesakes *namesakes, const struct roster *roster, uint32_t record);
