/* From a pair's agreements to what is said of it. */
#pragma once

#include "common/tuples/pair.h"
#include "matching/model/weighing.h"
#include "matching/records/counts.h"

/* A pair is close from this much evidence against a stranger, less the log2 of the number of records. The
 * model's own prior is left out, since one learnt from a list with no duplicates has no idea how many are to
 * come. */
#define VERDICT_CLOSE_FROM (-6 * BIT)

/* All that a verdict depends on, besides the pair. */
struct standard {
    const struct model *model;
    struct priors priors;
    double threshold;
    /* Identical rows must agree in as many facts as the average record fills, less a half, so that rarely
     * filled columns do not raise the bar. */
    uint32_t fewest_equal;
};

struct standard standard_of(const struct model *model, const struct counts *counts, struct priors priors,
                            double threshold);

/* What settles a pair. */
enum reason {
    REASON_WEIGHTS,
    REASON_DECISIVE,  /* equal in a column of same_if_equal */
    REASON_IDENTICAL, /* nothing differs, and as much agrees as a record usually holds */
    REASON_FORBIDDEN, /* they differ in a fact with FACT_FORBIDS */
};

struct verdict {
    enum reason reason;
    double probability; /* to six decimals, as it is stored */
    /* MATCH_LINK at the threshold or above. Below it: MATCH_NONE; or, where the records contradict each
     * other, MATCH_CONFLICT or MATCH_CANNOT_LINK. */
    enum match_kind kind;
    bool is_close;  /* it has enough in common that a later model might make it a match */
    int correction; /* what people's answers add to the weighing's total */
    struct weighing weighing;
};

void verdict_reach(const struct standard *standard, const struct agreement *agreements,
                   struct verdict *verdict);

/* The score of a pair that only its weights settle. */
double verdict_probability(int weight);
