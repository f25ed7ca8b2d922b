/* A revision: a bolt has judged all its pairs again, for example with a new model, and sends them all afresh.
 *
 * It is a run of matches between MATCH_REVISION_BEGINS and MATCH_REVISION_ENDS, and it replaces all that the
 * bolt has sent before. Each match also shows whether it is a change, so that only changes become events: a
 * new link is MATCH_LINK, an unchanged one MATCH_RESTATED, and one that no longer holds MATCH_WITHDRAWN.
 *
 * An amendment begins with MATCH_AMENDMENT_BEGINS, and ends in the same way. It replaces nothing: its matches
 * are further pairs of old records. */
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
