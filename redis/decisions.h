/* KEY_DECISIONS, a hash from "earlier,later" to "answer,purpose,time,by[,round,arrival]"; and KEY_AUDIT. */
#pragma once

#include "common/tuples/audit.h"
#include "common/tuples/decision.h"
#include "redis/store.h"

/* Replaces the pair's decision, or removes it unless decision_is_kept. */
void decisions_write(struct buffer *writes, const struct decision *decision);
/* Fills an empty ledger with those among the first `records` records, in the order of the pairs. Open
 * questions are among them. */
int decisions_load(struct store *store, uint64_t records, struct ledger *ledger, struct error *error);

/* `json` is the text of audit_to_json. */
void decisions_write_audit(struct buffer *writes, const char *json);
/* Leaves `audit` zeroed if there is none. Free it even after a failure. */
int decisions_load_audit(struct store *store, struct audit *audit, struct error *error);
