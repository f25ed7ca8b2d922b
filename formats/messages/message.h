/* Makes a row of a message, which has a key and a value as in Kafka. The value is one JSON object, one row of
 * CSV, or a change event of Debezium's. A message with no value is a tombstone, and deletes its key's record.
 */
#pragma once

#include "formats/messages/format.h"
#include "formats/reading.h"

/* So many of the first rows are searched for the names in --columns. */
#define MESSAGE_WATCHED_ROWS 1000

/* `columns` are all that a row has, and the first `reading->columns.count` of them are those of --columns.
 * `types` is a mapping from columns to words for connect_field_parse. The caller then fills in `columns.id`,
 * `accepts_gaps` and `history`. Free the format even after a failure. */
int message_format_open(struct message_format *format, const struct reading *reading, bool is_debezium,
                        const struct text_list *columns, const struct text_list *types, struct error *error);
void message_format_free(struct message_format *format);

/* The row lives until the next call, and its text as long as the message does. A message that cannot be read
 * gets a `problem`. The call fails where the settings do not suit the topic, so that reading on would give
 * wrong records. */
int message_read(struct message_format *format, const struct message *message, struct row *row,
                 struct error *error);

/* Warns, once, of each name in --columns that the rows so far have all lacked. */
void message_warn_of_unseen(struct message_format *format, const char *input);
