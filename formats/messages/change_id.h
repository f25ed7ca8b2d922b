/* The id of a change event, which is its whole key.
 *
 * The row itself cannot give it. In a deletion PostgreSQL sends only the key's columns, and fills the others
 * with 0, "" or their defaults; a tombstone has no row at all. */
#pragma once

#include "formats/messages/format.h"

/* Gives the row its id, and its successor if it is a deletion that a change of key has caused. It needs
 * `format->key` to have been read if the message has one, and the row to have come from debezium_read or a
 * tombstone. Fails if the key and the id columns do not agree. */
int change_id_read(struct message_format *format, const struct message *message, struct row *row,
                   struct error *error);
