/* A training: the matcher looks at its columns again, learns a new model from all that it holds, and judges
 * every kept pair by it. What changes is said as a revision. schedule.h tells when, and amendment.h how a
 * large state is spared most of that.
 *
 * Of several shards, only the first learns. The others are given its model. */
#pragma once

#include "matching/matcher/state.h"

/* The first half: replaces the model. `*amends` says at first whether an amendment may follow in place of a
 * revision, and then whether one is to. */
int training_learn(struct matcher *matcher, bool *amends, struct error *error);

/* In place of that, where the caller has replaced a model that had this model_digest. */
int training_prepare(struct matcher *matcher, uint64_t former_digest, bool amends, struct error *error);

/* The second half, unless it is an amendment: replaces the kept pairs. `said` gets struct matches. */
void training_revise(struct matcher *matcher, struct buffer *said);

/* Both halves, for a matcher that nobody listens to. */
int training_run(struct matcher *matcher, struct error *error);
