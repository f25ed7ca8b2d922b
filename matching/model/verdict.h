/* From a pair's agreements to what is said of it. */
#pragma once

#include "common/tuples/pair.h"
#include "matching/model/model.h"

/* A pair is close from this much evidence against a stranger, less the log2 of the number of records. The
 * model's own prior is left out, since one learnt from a list with no duplicates has no idea how many are to
 * come. */
#define VERDICT_CLOSE_FROM (-6 * BIT)

/* What settles a pair. */
enum ground {
    GROUND_WEIGHTS,
    GROUND_DECISIVE,  /* equal in a column of same_if_equal */
    GROUND_IDENTICAL, /* nothing differs, and as much agrees as a record usually holds */
};

struct verdict {
    enum ground ground;
    double probability; /* to six decimals, as it is stored; only GROUND_DECISIVE gives 1 */
    /* MATCH_LINK at the threshold or above. Below it: MATCH_NONE; or, where the records contradict each
     * other, MATCH_CONFLICT or MATCH_CANNOT_LINK. */
    enum match_kind kind;
    bool is_close; /* it has enough in common that a later model might make it a match */
    struct weighing weighing;
    int correction; /* what people's answers add to the weighing's total */
};

void verdict_reach(const struct model *model, const struct records *records,
                   const struct agreement *agreements, double threshold, struct verdict *verdict);
