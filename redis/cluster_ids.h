/* Stable ids as they are stored. bolts/cluster/stable_ids.h says which cluster gets which.
 *
 * An id is a number from 1, in order of issue, which users see as "ent_7". KEY_CLUSTER_IDS has each record's
 * cluster's id, at the record's number. A rebuild leaves that list alone, so it knows afterwards who had
 * which id. A deleted record's item means nothing. */
#pragma once

#include "redis/state.h"

#define NO_CLUSTER_ID 0

/* The value of PENDING_IDS_FIELD: what the cluster bolt has yet to do for all the records at once. */
enum pending_ids {
    PENDING_NONE,
    PENDING_ANNOUNCEMENT, /* stable ids have just been turned on, and no event has told of them */
    PENDING_REBUILD,      /* the ids are those of the clusters before the rebuild */
};

/* The text lives to the end of the expression that holds the call. */
struct cluster_id_text {
    char text[28];
};
struct cluster_id_text cluster_id_format(uint64_t id);
/* NO_CLUSTER_ID if the text is no stable id. */
uint64_t cluster_id_parse(const char *text);

/* For the transaction that opens a run or a rebuild with stable ids. `state` is as it was before. If it had
 * none, its clusters get their first. */
int cluster_ids_write_beginning(struct store *store, const struct state *state, bool rebuilds,
                                struct buffer *writes, struct error *error);

/* Replaces `ids` with those of the first `records` records. */
int cluster_ids_load(struct store *store, uint64_t records, u64_array *ids, struct error *error);

/* Adds the id of each record's cluster as users see it, whether the state has stable ids or not. */
int cluster_ids_fetch(struct store *store, const struct state *state, const u32_array *records,
                      struct text_list *ids, struct error *error);

/* Replaces the id of a cluster that has been merged with that of the cluster which it is now part of. */
int cluster_ids_follow(struct store *store, uint64_t *id, struct error *error);

/* An entry of KEY_MERGED_IDS or KEY_CHANGED_IDS. A successor is never above the id. */
struct succession {
    uint64_t id, successor;
};

typedef ARRAY(struct succession) succession_array;

void successions_write(struct buffer *writes, enum key key, struct succession succession);
/* Appends the key's entries in order of id, each with the last successor of its chain. */
int successions_load(struct store *store, enum key key, succession_array *successions, struct error *error);
