/* Loads a matcher from a stored state. The score bolt takes the first two steps, and then has the records
 * replayed. Everything else opens a stored_matcher. */
#pragma once

#include "common/containers/snapshot.h"
#include "matching/matcher/state.h"
#include "matching/profile/overrides.h"
#include "redis/state.h"

/* Gives a freshly opened matcher the stored model, if there is one, and a way to fetch the stored rows. The
 * store must outlive it. `overrides` may be NULL. */
int loader_read_model(struct matcher *matcher, struct store *store, const struct overrides *overrides,
                      struct error *error);

/* Replaces its kept pairs and its decisions, with those among the first `records` records. */
int loader_read_pairs(struct matcher *matcher, struct store *store, uint32_t records, struct error *error);

/* A matcher that has what the score bolt's has, but for the index, and is only asked questions. */
struct stored_matcher {
    struct matcher matcher;
    uint64_t dead; /* the state's count, when the records were last read */
};

/* NULL after an error, such as a state with no model. The store and the state's schema must outlive it. It
 * starts from the score bolt's snapshot, if it is given one that is whole. `threads` is 0 for one on
 * each core. */
struct stored_matcher *stored_matcher_open(struct store *store, const struct state *state,
                                           const struct snapshot_file *snapshot, uint32_t threads,
                                           struct error *error);
void stored_matcher_close(struct stored_matcher *stored);

/* Takes the model that is stored now; refresh it afterwards. After an error it is only safe to close. */
int stored_matcher_change_model(struct stored_matcher *stored, struct store *store, const struct state *state,
                                struct error *error);

/* Catches up with the state's records, pairs and decisions. */
int stored_matcher_refresh(struct stored_matcher *stored, struct store *store, const struct state *state,
                           struct error *error);
