/* Turns what people say of ids into decisions about records, and keeps those with the ids. */
#pragma once

#include "common/tuples/audit.h"
#include "common/tuples/rounds.h"
#include "spout/id_table.h"

/* Why a list of decisions was refused. */
struct refusal {
    size_t index;     /* of the first that is wrong */
    char reason[768]; /* empty if none is */
};

/* What came of a list of decisions. */
struct decided {
    struct refusal refusal;
    size_t corrections; /* how many new `same` and `different` decisions have that purpose */
};

/* `packed` has six strings for each decision, each ending in NUL: two ids, an answer's name, a purpose, who
 * decides, and when, in seconds since 1970. Puts them all in the ledger and the batch, or none if it fills in
 * the refusal.
 *
 * A decision with a time comes from a state's list, and keeps its purpose. For any other the time is now, and
 * the purpose follows from who has asked about the pair, unless it is given as a correction. */
void decide_all(struct ledger *ledger, const struct id_table *ids, const struct audit *audit,
                const char *packed, size_t size, struct batch *batch, struct decided *decided);

/* Before the bolts learn: numbers the new answers, or turns those that are taken back into corrections. */
void decide_for_learning(struct ledger *ledger, struct learning learning, struct batch *batch);

/* Hands a record's decisions and open questions to the new record that has its id. With ID_VACANT for that,
 * withdraws them. */
void decide_for_successor(struct ledger *ledger, uint32_t record, uint32_t successor, struct batch *batch);
