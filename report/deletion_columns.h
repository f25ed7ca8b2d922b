/* A column of `delete_when` holds an order to doppel, such as "insert" or "delete". It says nothing of the
 * entity, so the merged record leaves it out. */
#pragma once

#include "common/tuples/record.h"
#include "redis/state.h"

struct deletion_columns {
    bool has[RECORD_MOST_FIELDS]; /* by field */
    size_t count;
};

/* Those of the spout and of its sources, in the state's topology. */
void deletion_columns_find(struct deletion_columns *columns, const struct state *state);
