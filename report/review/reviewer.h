/* One sitting of review: it chooses the pairs to ask about, and learns from each answer.
 *
 * Opening it reads the whole state, and keeps the doubtful pairs with their records. After that it needs no
 * store, and a question takes milliseconds. It sees nothing that changes in the state later, so open another
 * after a lesson. */
#pragma once

#include "common/tuples/decision.h"
#include "matching/model/model.h"
#include "redis/state.h"

struct reviewer;

/* NULL after an error, such as a state with no model. */
struct reviewer *reviewer_open(struct store *store, const struct state *state, struct error *error);
void reviewer_close(struct reviewer *reviewer);

/* Up to `count` questions, as listing_question makes them, the most useful first. Their answers cannot
 * contradict each other. The same ones come again until they are answered. */
json_t *reviewer_next(struct reviewer *reviewer, size_t count);
/* The same, but with no record that has been deleted or replaced since it opened. NULL after an error. */
json_t *reviewer_next_live(struct reviewer *reviewer, struct store *store, size_t count, struct error *error);

/* Learns from an answer, or with ANSWER_NONE unlearns it. It stores nothing: that takes a "decide" request
 * (see questions.h). Ids of which it holds no record are passed over. */
void reviewer_note(struct reviewer *reviewer, const char *id_a, const char *id_b, enum answer answer);

/* Learns from the stored decisions in the place of those that it has. It reads nothing else. */
int reviewer_reload_decisions(struct reviewer *reviewer, struct store *store, struct error *error);

/* What would change if the state learnt from the answers now: {"answers","linked","unlinked"}, the last
 * two being counts of the pairs that it holds. */
json_t *reviewer_effect(const struct reviewer *reviewer);

/* Fills in a freshly opened model with the stored one, taught by all the stored answers. */
int reviewer_read_model(struct store *store, const struct state *state, struct model *model,
                        struct error *error);
