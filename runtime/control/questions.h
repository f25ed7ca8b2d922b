/* `doppel match`, `forget`, `decide` and `serve` inside the supervisor: from a request to the mailbox, and
 * from the mailbox to a reply.
 *
 *   {"verb":"match","record":{COLUMN:VALUE}}   gives   {"matches":[{"id","score","cluster_id","record"}]}
 *   {"verb":"put","records":[{"id","values"}]}
 *                                              gives   {"records":[{"id","result","cluster_id","reason"}]}
 *   {"verb":"forget","ids":[ID]}               gives   {"unknown":[ID]}
 *   {"verb":"decide","by":NAME,"decisions":[{"id_a","id_b","decision"}]}
 *                                              gives   {}, or {"refused":INDEX,"reason":TEXT} and applies
 * none
 *   {"verb":"audit","audit":AUDIT}             stores what audit_to_json made, and gives {}
 *   {"verb":"learn"}                           judges all pairs again by the decisions, and gives {}
 */
#pragma once

#include "runtime/supervisor/run.h"

bool question_is_known(const char *verb);

/* The mailbox must be free. A usage error is the asker's, and does the run no harm. */
int question_post(struct run *run, const json_t *request, struct error *error);

/* Leaves `*reply` NULL until the answer is ready. An erasure is ready when the private Redis's disk is rid
 * of it too. */
int question_collect(struct run *run, json_t **reply, struct error *error);
