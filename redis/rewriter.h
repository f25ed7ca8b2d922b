/* Has the private Redis write its append-only file afresh, from what it holds at that moment. That keeps the
 * file in proportion to the live data, and it is the only way in which deleted data leaves the disk.
 *
 * The state says which batch last removed something, and the folder's note says which batches the last
 * rewrite came after. So a rewrite that is owed is not forgotten when a command is killed. */
#pragma once

#include "redis/store.h"

/* Set the first two, and leave the rest zeroed. Clear `is_running` if the server restarts. */
struct rewriter {
    const char *folder;
    double patience;   /* for how many seconds removed data may stay */
    uint64_t clean;    /* nothing that was removed up to this batch is on the disk */
    uint64_t urgent;   /* set it to have what was removed up to this batch erased at once */
    bool is_wanted;    /* set it to ask for one, since a fresh file loads faster */
    bool is_alone;     /* set it once no more commits will come, which a full disk could fail */
    bool is_running;   /* a rewrite of its own is under way */
    bool is_waiting;   /* one is due, and must wait for someone else's */
    uint64_t covered;  /* what `clean` will be after the one that is under way */
    double clean_at;   /* when it last saw that none was owed; 0 if never, so an inherited debt is due */
    double started_at; /* of the one that is under way */
};

/* Never waits: it notes the end of a rewrite, and begins one if that is due. Every batch up to `committed`
 * has made all its writes. After a failure the rewrite is still due. */
int rewriter_step(struct rewriter *rewriter, struct store *store, uint64_t committed, struct error *error);

static inline bool rewriter_is_busy(const struct rewriter *rewriter)
{
    return rewriter->is_running || rewriter->is_waiting;
}
