/* Finds the records whose cluster has got another id since they were last told of. A `split` event does not
 * say who is in which piece, so this is what lets a listener keep each id's cluster. A zeroed struct is
 * empty. */
#pragma once

#include "bolts/cluster/forest.h"
#include "common/containers/buffer.h"
#include "common/containers/text_pool.h"

struct moves {
    /* By record: the age of the cluster that it was last said to be in. An update gives a cluster another
     * oldest record, with the same age and id. */
    u32_array told;
    u32_array touched; /* records whose clusters have changed */
};

/* Takes the present clusters of the records below `end` as told, but for those that it has already. */
void moves_admit(struct moves *moves, struct forest *forest, uint32_t end);
void moves_touch(struct moves *moves, uint32_t record);
/* Appends a `move` event for each record that has moved, in the order of their numbers. */
void moves_announce(struct moves *moves, struct forest *forest, const struct text_pool *ids,
                    struct buffer *events);
void moves_free(struct moves *moves);
