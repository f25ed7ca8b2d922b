/* A training: the matcher looks at its columns again, learns a new model from all that it holds, and judges
 * every kept pair by it. What changes is said as a revision. schedule.h tells when.
 *
 * Of several shards, only the first learns. The others are given its model. */
#pragma once

#include "matching/matcher/state.h"

/* The first half: replaces the model. */
int training_learn(struct matcher *matcher, struct error *error);
/* In place of that, where the caller has replaced a model whose profile had this digest. */
int training_prepare(struct matcher *matcher, uint64_t former_digest, struct error *error);
/* The second half: replaces the kept pairs. `said` gets struct matches. */
void training_revise(struct matcher *matcher, struct buffer *said);

/* Both halves, for a matcher that nobody listens to. */
int training_run(struct matcher *matcher, struct error *error);

/* Opens a second matcher that is past its warm-up, for an answer that cannot wait. Close it even after a
 * failure. */
int training_run_aside(const struct matcher *matcher, struct matcher *aside, struct error *error);
