/* The values that Kafka Connect and Debezium send as numbers or bytes, turned into what the database shows.
 */
#pragma once

#include <stdbool.h>

#include "common/containers/buffer.h"

enum connect_type {
    CONNECT_DATE,      /* days since 1970 */
    CONNECT_TIMESTAMP, /* milliseconds since 1970 */
    CONNECT_MICRO_TIMESTAMP,
    CONNECT_NANO_TIMESTAMP,
    CONNECT_TIME, /* milliseconds since midnight; in MySQL also more than a day, or less than 0 */
    CONNECT_MICRO_TIME,
    CONNECT_NANO_TIME,
    CONNECT_DECIMAL, /* a big-endian two's complement number in Base64 */
    CONNECT_BINARY,  /* bytes in Base64 */
    CONNECT_PLAIN,   /* a text or a number that stands for itself */
    CONNECT_UNKNOWN, /* nobody has said */
};

struct connect_field {
    enum connect_type type;
    int scale;        /* of a decimal: how many of its digits follow the point */
    bool is_optional; /* a schema says that it may be NULL */
};

/* By a schema's "name", such as io.debezium.time.Date, and its "type". Either may be NULL. */
enum connect_type connect_type_of(const char *name, const char *base);

/* By a user's word for it, such as "date" or "decimal:2". */
int connect_field_parse(const char *word, struct connect_field *field, struct error *error);

/* Appends 1984-03-25, 1984-03-25 14:30:00.25, 14:30:00 or 12.50. Bytes go in hexadecimal, and 16 of them as a
 * UUID. A time that is text already, as with time.precision.mode=isostring, stays as it is. False for what
 * should be Base64 and is not, and for a decimal of more than 16 bytes or with a scale past 100. */
bool connect_type_append(struct connect_field field, const char *value, struct buffer *out);
