/* The living records that claim each key, as rings in order of arrival. The oldest of a ring holds the key,
 * and when it is deleted the key passes to the next. Zeroed, it is empty. */
#pragma once

#include "common/containers/array.h"
#include "common/tuples/record.h"

struct claim {
    uint32_t previous, next; /* NO_RECORD for a record that claims nothing */
};

typedef ARRAY(struct claim) claim_array;

static inline bool claims_has(const claim_array *claims, uint32_t record)
{
    return record < claims->count && claims->items[record].next != NO_RECORD;
}

/* Only a ring's oldest record has no older one before it. */
static inline bool claims_is_holder(const claim_array *claims, uint32_t record)
{
    return claims_has(claims, record) && claims->items[record].previous >= record;
}

/* `record` is the newest so far, and `holder` is either itself or has a claim. */
static inline void claims_add(claim_array *claims, uint32_t record, uint32_t holder)
{
    while (claims->count < record)
        array_push(claims, (struct claim){NO_RECORD, NO_RECORD});
    array_push(claims, (struct claim){record, record});
    uint32_t last = claims->items[holder].previous;
    claims->items[record] = (struct claim){last, holder};
    claims->items[last].next = claims->items[holder].previous = record;
}

/* Returns the next record of its ring, or NO_RECORD if it was alone. */
static inline uint32_t claims_remove(claim_array *claims, uint32_t record)
{
    struct claim claim = claims->items[record];
    claims->items[claim.previous].next = claim.next;
    claims->items[claim.next].previous = claim.previous;
    claims->items[record] = (struct claim){NO_RECORD, NO_RECORD};
    return claim.next == record ? NO_RECORD : claim.next;
}
