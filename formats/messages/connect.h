/* A key or a value as Kafka Connect's JsonConverter writes it: an object, which may stand in an envelope,
 * {"schema": ..., "payload": ...}. Only the schema says that a number is a date.
 *
 * A path names a value within the payload, with dots, as in "after.born". A zeroed struct is ready. */
#pragma once

#include "common/containers/dictionary.h"
#include "common/text/text.h"
#include "formats/messages/connect_type.h"
#include "formats/row.h"

struct connect_json {
    struct dictionary paths; /* all that the messages so far have had */
    struct row cells;        /* by path; its `problem` says why the text cannot be read */
    u32_array numbers;       /* the paths whose values are JSON numbers */
    bool has_envelope;
    struct buffer text;

    /* Messages repeat their schema, so it is read only when its text changes. */
    struct buffer schema;
    struct dictionary typed_paths;
    ARRAY(struct connect_field) fields; /* by typed path */
    struct buffer path;
};

/* False if the text cannot be read. It must be UTF-8, with no NUL. */
bool connect_parse(struct connect_json *json, const char *text, size_t size);
void connect_free(struct connect_json *json);

/* The value at `prefix` and `name` together, as it was sent: empty for null, and NULL if it is not there or
 * is an object. It lives until the next parse. */
const char *connect_find(struct connect_json *json, const char *prefix, const char *name);

/* Whether any path begins with `prefix`, which ends in a dot. */
bool connect_has_object(struct connect_json *json, const char *prefix);
/* Adds the paths that begin with `prefix`, without it, in the order of the text. A decimal that comes as an
 * object has one path. */
void connect_list(struct connect_json *json, const char *prefix, struct text_list *names);

struct connect_value {
    const char *text;           /* as connect_find gives it */
    struct connect_field field; /* CONNECT_UNKNOWN if neither a schema nor the user names a type */
    bool is_number;
};

/* `named` is the user's type. It counts unless the schema has one, but CONNECT_PLAIN also holds for bytes. */
struct connect_value connect_get(struct connect_json *json, const char *prefix, const char *name,
                                 struct connect_field named);

/* Appends a value that is there, as connect_type_append does. An array's items are each read by the type. */
bool connect_append(struct connect_value value, struct buffer *out);
