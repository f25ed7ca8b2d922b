/* KEY_CLUSTERS: a hash from a record's number to that of an older record of its cluster. A cluster's oldest
 * record, which gives it its id, has no field. A merger thus costs one write, whatever the sizes. An
 * older record may have the higher number: see common/tuples/ages.h. */
#pragma once

#include "common/containers/array.h"
#include "redis/store.h"

struct cluster_pointer {
    uint32_t record;
    uint32_t older; /* the record itself, to make it the oldest of its cluster */
};

typedef ARRAY(struct cluster_pointer) cluster_pointer_array;

/* Of two pointers from one record, the later holds. */
void clusters_write(struct buffer *writes, const cluster_pointer_array *pointers);

/* Appends, for each of the first `records` records, the oldest of its cluster. */
int clusters_load(struct store *store, uint64_t records, u32_array *oldest, struct error *error);

/* Replaces each of the records with the oldest of its cluster, in a round trip for each step of the longest
 * chain. */
int clusters_find_oldest(struct store *store, uint32_t *records, size_t count, struct error *error);
