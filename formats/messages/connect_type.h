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
    CONNECT_TIME, /* milliseconds since midnight */
    CONNECT_MICRO_TIME,
    CONNECT_NANO_TIME,
    CONNECT_DECIMAL, /* a big-endian two's complement number in Base64, which a scale divides by a power of 10
                      */
    CONNECT_PLAIN,
};

/* The words by which a user names the types up to CONNECT_NANO_TIME. It ends with NULL. */
extern const char *const connect_type_words[];

/* By a schema's "name", such as io.debezium.time.Date. */
enum connect_type connect_type_of(const char *name);

/* Appends 1984-03-25, 1984-03-25 14:30:00.25, 14:30:00 or 12.50. A time that is text already, as with
 * time.precision.mode=isostring, stays as it is. False for a decimal that is not Base64, of more than
 * 16 bytes, or with a scale past 100. */
bool connect_type_append(enum connect_type type, int scale, const char *value, struct buffer *out);
