/* An input, opened and with its header read. The supervisor does that before anything else starts, so a
 * wrong file is refused at once; the spout inherits the result. */
#pragma once

#include "spout/settings.h"
#include "spout/sources/spool.h"
#include "spout/sources/stream_feed.h"

#define form_announce dialect_announce
#define SPOOL_OPEN TEXT_OPEN
#define SPOOL_CUT TEXT_CUT

struct input {
    struct table table;
    /* Copies from `table`, under the names that the supervisor uses. */
    const char *name;
    int descriptor;
    struct dialect form;

    char *key;                  /* for the state: a file's real path, or a pipe's name */
    struct spool *spool;        /* NULL for a regular file, which can be read again */
    uint64_t size;              /* of a regular file that needs no decoding; otherwise 0 */
    struct stream_feed *stream; /* which fills the spool, if the input is a Redis Stream */
    char *followed_path;        /* of a file that is read as it grows; otherwise NULL */

    /* Filled in by columns.h: the column of the id, or SCHEMA_NONE, and of each of the schema's fields. */
    uint32_t id_column;
    u32_array field_columns;
};

/* `path` "-" is standard input. On a pipe this waits for the header. Close it even after a failure. */
int input_open(struct input *input, const char *path, const struct reading *reading, struct error *error);
void input_close(struct input *input);

/* `state_url` stands in for a `url` that the settings lack. `patience` is for a server that goes away. */
int input_open_stream(struct input *input, const struct spout_settings *settings, const char *state_url,
                      double patience, struct error *error);

/* How it has been read, for report.json. */
json_t *input_to_json(const struct input *input);

/* The supervisor moves a pipe's bytes to its spool: it waits on this descriptor, unless it is -1, and
 * then calls input_pump. It also calls that while there is a backlog, which a full spool has held up. */
int input_pump_descriptor(const struct input *input);
bool input_has_backlog(const struct input *input);
int input_pump(struct input *input, struct error *error);
