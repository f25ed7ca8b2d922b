/* A quick look at a pair, to spare most candidates a full comparison.
 *
 * Each fact is taken as equal, alike or different by the pairs of neighbouring letters that its two cells
 * share, and is given the best weight that it could then have. Where even that sum is far from a match, the
 * pair is none. */
#pragma once

#include "matching/model/model.h"

#define GLANCE_MOST_FACTS 64

/* Zero it whenever the records or the model change. It remembers the later record, which many pairs share. */
struct glance {
    uint32_t record; /* plus one */
    uint64_t bigrams[GLANCE_MOST_FACTS];
    uint32_t lengths[GLANCE_MOST_FACTS];
    uint64_t
        marks; /* a bit for each of its cells, to see quickly whether a value may stand in another column */
    int prior;
};

bool glance_rules_out(struct glance *glance, const struct model *model, const struct records *records,
                      uint32_t earlier, uint32_t later);
