/* The plan of a compaction: which numbers stay, and what they and the ages become. Both keep their order.
 *
 * A few dead numbers are spared:
 * - one for an input whose records have all gone, so that its label is never given to another input;
 * - those that the audit drew, since it is a sample of the state as it once was;
 * - enough below `baseline_records` for all the ages that the baseline knows. That one figure tells both the
 *   numbers and the ages of the baseline from later ones, so the two must still divide at one place. */
#pragma once

#include "common/tuples/ages.h"
#include "common/tuples/audit.h"
#include "common/tuples/record.h"
#include "redis/baseline.h"

enum __attribute__((packed)) fate {
    FATE_DROPPED,
    FATE_LIVE,
    FATE_SPARED,
};

struct renumbering {
    enum fate *fates; /* by old number */
    /* By old number, and one past the last: how many numbers below it are kept. For a number that is kept
     * itself, that is its new one. */
    u32_array places;
    u32_array new_ages; /* by old age; good for those of live records and those that the baseline names */
    /* As they are stored. */
    struct ages ages;
    struct baseline baseline;
    struct audit audit;
};

/* Fills in a zeroed plan. Free it even after a failure. */
int renumbering_plan(struct renumbering *plan, struct store *store, const struct state *state,
                     struct error *error);
void renumbering_free(struct renumbering *plan);

/* The new number of a live record, or else NO_RECORD. */
static inline uint32_t renumbering_of_live(const struct renumbering *plan, uint64_t old)
{
    return plan->fates[old] == FATE_LIVE ? plan->places.items[old] : NO_RECORD;
}
