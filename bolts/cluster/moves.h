/* `move` events: one for each record whose cluster has another id than the events last gave it. A `split`
 * event does not say which record is in which piece, so a listener needs these to keep each id's cluster. A
 * zeroed struct is empty. */
#pragma once

#include "bolts/cluster/forest.h"
#include "common/containers/buffer.h"
#include "common/containers/text_pool.h"

struct moves {
    /* By record: the cluster that the events last gave it, as the age of that cluster's oldest record. An
     * update of the oldest record changes its number, but neither its age nor the cluster's id. */
    u32_array told;
    u32_array touched; /* records whose clusters have changed */
};

/* Starts to follow the records below `end`, from the clusters that they are in now. */
void moves_admit(struct moves *moves, struct forest *forest, uint32_t end);
void moves_touch(struct moves *moves, uint32_t record);
/* Appends a `move` event for each record that has moved, in the order of their numbers. */
void moves_announce(struct moves *moves, struct forest *forest, const struct text_pool *ids,
                    struct buffer *events);
void moves_free(struct moves *moves);
