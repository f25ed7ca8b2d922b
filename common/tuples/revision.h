/* A revision: a bolt has judged all its pairs again, and says them anew.
 *
 * It is a run of matches between MATCH_REVISION_BEGINS and MATCH_REVISION_ENDS, and it replaces all that the
 * bolt has said before. It also shows what has changed, so that only that is announced: a new link is
 * MATCH_LINK, an old one MATCH_RESTATED, and one that has gone MATCH_WITHDRAWN. */
#pragma once

#include "common/tuples/pair.h"

struct revision {
    u64_array before; /* the pair_key of each link that had been announced */
    uint32_t records; /* how many the bolt has had, for the `later` of MATCH_REVISION_BEGINS */
    bool *restated;
    struct buffer *matches;
};

/* The caller has filled in `before`, in any order. */
void revision_begin(struct revision *revision, struct buffer *matches);
void revision_add(struct revision *revision, struct match match);
/* Also frees the revision. */
void revision_end(struct revision *revision);
