/* The relations between a state's clusters. Nothing of them is stored: possible matches come from the pairs
 * that the score and cluster bolts have kept, and the rest from the records. See
 * matching/relations/households.h. */
#pragma once

#include "matching/relations/relation.h"
#include "redis/state.h"

/* What it has read of the records, so that it need read only the new ones next time. */
struct relation_finder;

/* It is of no use once the state has another model, or has been compacted. Without a model it finds possible
 * matches alone. NULL after an error. */
struct relation_finder *relation_finder_open(struct store *store, const struct state *state, uint32_t threads,
                                             struct error *error);
/* It takes NULL. */
void relation_finder_close(struct relation_finder *finder);

/* `oldest` has that of each record's cluster, and `is_dead` says which records are deleted. Replaces
 * `relations`, in order of the clusters. Two clusters have each kind of relation once at most, and a
 * household is not listed as a shared address too. */
int relation_finder_find(struct relation_finder *finder, struct store *store, const struct state *state,
                         const u32_array *oldest, const bool *is_dead, relation_array *relations,
                         struct error *error);
