/* Debezium's change events: {"before": ROW, "after": ROW, "op": LETTER, ...}. Its transformation
 * ExtractNewRecordState flattens one to the row alone, and may mark a deletion with "__deleted": "true". */
#pragma once

#include "formats/messages/format.h"

#define DEBEZIUM_DELETED "__deleted"

/* Whether a value that has been parsed is a change event that is not flattened. */
bool debezium_is_whole_event(struct connect_json *value);

/* Fills in the effect, the cells and the unchanged columns of a row that has been begun with empty cells,
 * from `format->value`, and sets `format->prefix`. The cells of a deletion stay empty. */
int debezium_read(struct message_format *format, const struct message *message, struct row *row,
                  struct error *error);
