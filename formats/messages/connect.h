/* A key or a value as Kafka Connect's JsonConverter writes it: an object, which may stand in an envelope,
 * {"schema": ..., "payload": ...}. Only the schema says that a number is a date.
 *
 * A path names a value within the payload, with dots, as in "after.born". A zeroed struct is ready. */
#pragma once

#include "common/containers/dictionary.h"
#include "formats/messages/connect_type.h"
#include "formats/row.h"

struct connect_json {
    struct dictionary paths; /* all that the messages so far have had */
    struct row cells;        /* by path; its `problem` says why the text cannot be read */
    bool has_envelope;

    /* Messages repeat their schema, so it is read only when its text changes. */
    struct buffer schema;
    struct dictionary typed_paths;
    ARRAY(struct connect_field {
        enum connect_type type;
        int scale;
    }) fields; /* by typed path */
    struct buffer path;
};

/* `text` has no line ends. False if it cannot be read. */
bool connect_parse(struct connect_json *json, const char *text, size_t size);
void connect_free(struct connect_json *json);

/* The value at `prefix` and `name` together, as it was sent: empty for null, and NULL if it is not there or
 * is an object. It lives until the next parse. */
const char *connect_find(struct connect_json *json, const char *prefix, const char *name);

enum connect_result {
    CONNECT_FOUND,
    CONNECT_ABSENT,
    CONNECT_BAD_DECIMAL,
};

/* Appends that value as the database would show it. `type` counts unless the schema has one. */
enum connect_result connect_append(struct connect_json *json, const char *prefix, const char *name,
                                   enum connect_type type, struct buffer *out);
