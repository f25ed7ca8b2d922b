/* Turns what people say of ids into decisions about records, and keeps those with the ids. */
#pragma once

#include "common/tuples/audit.h"
#include "common/tuples/decision.h"
#include "spout/id_table.h"

/* Why a list of decisions was refused. */
struct refusal {
    size_t index;     /* of the first that is wrong */
    char reason[768]; /* empty if none is */
};

/* `packed` has strings that end in NUL: who decides, and then for each decision two ids, an answer's name,
 * and a purpose, of which only a correction counts. Puts them all in the ledger and the batch, or none if it
 * fills in `refusal`. */
void decide_all(struct ledger *ledger, const struct id_table *ids, const struct audit *audit,
                const char *packed, size_t size, struct batch *batch, struct refusal *refusal);

/* Hands a record's decisions to the new record that has its id. With ID_VACANT for that, withdraws them. */
void decide_for_successor(struct ledger *ledger, uint32_t record, uint32_t successor, struct batch *batch);
