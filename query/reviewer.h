/* One sitting of review: it chooses the pairs to ask about, and learns from each answer.
 *
 * Opening it compares the most doubtful pairs. After that it needs no matcher, and a question takes
 * milliseconds. It sees no pair that comes later, so open another after a training. */
#pragma once

#include "query/loader.h"

struct reviewer;

/* NULL after an error. The state is the one that the matcher was last refreshed with. */
struct reviewer *reviewer_open(const struct stored_matcher *stored, struct store *store,
                               const struct state *state, struct error *error);
void reviewer_close(struct reviewer *reviewer);

/* Up to `count` questions, as listing_question makes them, the most useful first. Their answers cannot
 * contradict each other. The same ones come again until they are answered. None has a record that has been
 * deleted or replaced. NULL after an error.
 *
 * Unless `*request` comes back NULL, send it (see questions.h) before any answer, or the answers will teach
 * nothing. */
json_t *reviewer_next(struct reviewer *reviewer, struct store *store, const struct schema *schema,
                      size_t count, json_t **request, struct error *error);

/* For a sitting that goes on without the store: fetches the records of the most doubtful pairs, and from then
 * on asks only about those. */
int reviewer_detach(struct reviewer *reviewer, struct store *store, const struct schema *schema,
                    struct error *error);
/* After that: the next question, or NULL if there are no more. */
json_t *reviewer_next_detached(struct reviewer *reviewer);
/* Learns from an answer to such a question, or with ANSWER_NONE unlearns it. It stores nothing: that takes a
 * "decide" request (see questions.h). */
void reviewer_note(struct reviewer *reviewer, const char *id_a, const char *id_b, enum answer answer);

/* Learns from the stored decisions in the place of those that it has. It reads nothing else. */
int reviewer_reload_decisions(struct reviewer *reviewer, struct store *store, struct error *error);

/* What would change if the state learnt from the answers now: {"answers","applied","linked","unlinked"}.
 * `applied` counts the answers that it has learnt from already, and the last two count the pairs that it
 * holds. */
json_t *reviewer_effect(const struct reviewer *reviewer);

/* Fills in a freshly opened model with the stored one, corrected by all the stored answers. */
int reviewer_read_model(struct store *store, const struct state *state, const struct snapshot_file *snapshot,
                        struct model *model, struct error *error);
