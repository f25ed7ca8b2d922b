/* The audit of a stored state: its questions, and the estimate from their answers. */
#pragma once

#include "redis/state.h"

/* Up to `count` questions of the audit that have no answer, as listing_question makes them, with the draw's
 * strength for a score. It draws an audit if there is none, or if the clusters have outgrown it.
 *
 * Unless `*request` comes back NULL, send it (see questions.h) before any answer, or the answers will not
 * count as the audit's. Returns NULL after an error. */
json_t *auditor_ask(struct store *store, const struct state *state, size_t count, json_t **request,
                    struct error *error);
/* Takes over the reply to that request, or NULL after an error. Fails if the audit was not stored. */
int auditor_check_reply(json_t *reply, struct error *error);

/* A text that tells the present audit from every other, or a JSON null if there is none. NULL after an error.
 */
json_t *auditor_name_sample(struct store *store, struct error *error);

/* report.json's "estimate", which is a JSON null until an audit has answers. NULL after an error. */
json_t *auditor_estimate(struct store *store, const struct state *state, struct error *error);
