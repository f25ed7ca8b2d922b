/* Debezium's change events: {"before": ROW, "after": ROW, "op": LETTER, ...}. */
#pragma once

#include "formats/messages/connect.h"

/* Fills in the cells, the effect and the unchanged columns of a row that has been begun with empty cells,
 * from an event that has been parsed. `types` has an `enum connect_type` for each of the `columns`. Returns
 * how many of those the event has. */
size_t debezium_read(struct connect_json *event, const struct dictionary *columns, const u32_array *types,
                     struct row *row);

/* Gives the column the value at a path, if there is one. */
bool debezium_read_cell(struct connect_json *json, const char *prefix, const char *name,
                        enum connect_type type, uint32_t column, struct row *row);
