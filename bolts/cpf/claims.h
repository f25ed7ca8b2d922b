/* The living records that claim each key. The oldest holds the key, and when it is deleted the key passes to
 * the next oldest. An updated record comes back with its age, out of order, so each key's records form a
 * pairing heap, with the holder at its root. Zeroed, it is empty. */
#pragma once

#include "common/tuples/ages.h"
#include "common/tuples/record.h"

struct claim {
    uint32_t child, next; /* its first child and its next sibling, or NO_RECORD */
    /* Its previous sibling, or its parent if it is the first child. A root names itself, and a record that
     * claims no key has NO_RECORD. */
    uint32_t previous;
};

struct claims {
    ARRAY(struct claim) list; /* by record */
    struct ages ages;
};

void claims_free(struct claims *claims);

static inline bool claims_has(const struct claims *claims, uint32_t record)
{
    return record < claims->list.count && claims->list.items[record].previous != NO_RECORD;
}

static inline bool claims_is_holder(const struct claims *claims, uint32_t record)
{
    return record < claims->list.count && claims->list.items[record].previous == record;
}

/* Adds a record's claim. `holder` is the record that holds its key so far, or `record` itself if none does.
 * Returns the older of the two, which holds the key from now on. */
uint32_t claims_add(struct claims *claims, uint32_t record, uint32_t holder);

/* If the record held its key, returns the one that now does; otherwise, or if none is left, NO_RECORD. */
uint32_t claims_remove(struct claims *claims, uint32_t record);
