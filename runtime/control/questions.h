/* `doppel match`, `forget`, `decide` and `serve` inside the supervisor: from a request to the question slot.
 *
 *   {"verb":"match","record":{COLUMN:VALUE}}   gives   {"matches":[{"id","score","cluster_id","record"}]}
 *     with "limit":N                           gives at most so many
 *     with "threshold":SCORE                   gives the candidates that reach it, whether they match or not
 *     with "reasons":true                      gives each a "match", true or false, and a "reason"
 *     with "for_api":true                      gives the matches as server/openapi.json describes them
 *     with "records":[{COLUMN:VALUE}]          gives   {"results":[{"matches":[...]}]}
 *   {"verb":"put","records":[{"id","values"}]}
 *                                              gives   {"records":[{"id","result","cluster_id","reason"}]}
 *   {"verb":"forget","ids":[ID]}               gives   {"unknown":[ID]}
 *   {"verb":"decide","by":NAME,"decisions":[{"id_a","id_b","decision","purpose","by","time"}]}
 *                                              gives   {"corrections":N}, or {"refused":INDEX,"reason":TEXT}
 *   {"verb":"audit","audit":AUDIT,"dropped":N} stores what audit_to_json made, and gives {}; or is refused
 *                                              if the state's `dropped` is no longer N
 *   {"verb":"learn"}                           judges all pairs again by the decisions, and gives {}
 *   {"verb":"learn","back":true}               the same, without the answers of the last learning
 */
#pragma once

#include "runtime/supervisor/run.h"

bool question_is_known(const char *verb);

/* Writes a request into the question slot, which must be free. A usage error is the asker's, and does the run
 * no harm. */
int question_draft(struct run *run, const json_t *request, struct error *error);
/* Adds another asker's request to the draft, if the two can travel as one batch. Matches can. */
bool question_join(struct run *run, const json_t *request);
void question_send(struct run *run);
