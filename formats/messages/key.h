/* A message's key, as the columns that it names. It is one of:
 *
 *     {"tenant":1,"id":7}       JsonConverter's, with or without an envelope
 *     Struct{tenant=1,id=7}     StringConverter's, which only change events are taken to have
 *     7, or "7"                 a bare value, which is taken to be the id column's */
#pragma once

#include "formats/messages/columns.h"
#include "formats/messages/connect.h"

/* Its `bytes` are NULL if the message lacks it. */
struct message_part {
    const char *bytes;
    size_t size;
};

/* If the bytes are framed as Avro or Protobuf are: words that say so, and what to do. Otherwise NULL. */
const char *message_framing(struct message_part part);

/* A zeroed key is ready. */
struct message_key {
    struct text_list names, values;     /* the values as the database shows them */
    ARRAY(struct connect_field) fields; /* by which they were read */
    struct connect_json json;
    struct buffer scratch;
};

/* Returns NULL, or words that follow "its key" and say why it cannot be read. `columns` must have an id. A
 * key that is not there has no columns.
 * `like` may be NULL, or another key of the same table, whose types count where this one has no schema. */
const char *message_key_read(struct message_key *key, struct message_part part,
                             const struct message_columns *columns, const struct message_key *like);
void message_key_free(struct message_key *key);

/* NULL if the key lacks that column. */
const char *message_key_value(const struct message_key *key, const char *name);
/* Whether it has all the columns of the id. */
bool message_key_has_id(const struct message_key *key, const struct message_columns *columns);
/* Gives the row's id the key's values. The key must have them all. */
void message_key_give_id(const struct message_key *key, const struct message_columns *columns,
                         struct row *row);
