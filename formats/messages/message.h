/* Makes a row of a message, which has a key and a value as in Kafka. The value is one JSON object, one row of
 * CSV, or a change event of Debezium's. A message with no value is a tombstone, and deletes its key's record.
 */
#pragma once

#include "formats/csv_parser.h"
#include "formats/messages/connect.h"
#include "formats/reading.h"

#define MESSAGE_NO_ID UINT32_MAX

/* Its `bytes` are NULL if the message lacks it. */
struct message_part {
    const char *bytes;
    size_t size;
};

struct message_format {
    bool is_csv, is_debezium;
    struct csv_dialect csv;
    struct dictionary columns;
    u32_array types;    /* an `enum connect_type` for each column */
    uint32_t id_column; /* or MESSAGE_NO_ID. A message that leaves it empty has its id in its key */
    struct connect_json key, value;
    struct buffer key_text, value_text;
};

/* `columns` are all that a row has, and CSV has the first `reading->columns.count` of them. `types` is a
 * mapping from columns to connect_type_words. Free the format even after a failure. */
int message_format_open(struct message_format *format, const struct reading *reading, bool is_debezium,
                        const struct text_list *columns, const struct text_list *types, struct error *error);
void message_format_free(struct message_format *format);

/* The row's text lives as long as the message does. What cannot be read gets a `problem`. */
void message_read(struct message_format *format, struct message_part key, struct message_part value,
                  struct row *row);

/* If the bytes are framed as Avro or Protobuf are: words that say so, and what to do. Otherwise NULL. */
const char *message_framing(struct message_part part);
