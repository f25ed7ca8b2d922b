/* A source is a kind of input: a file, a pipe, a stream on some server. Each is a descriptor in sources/.
 *
 * The supervisor opens every input before anything else starts, so that a wrong one is refused at once. The
 * spout is forked from it, again after each fault, and does the rest: it seeks to the position that was last
 * committed, takes rows, and commits the new position with them. A source that can go back to a position
 * therefore gives each row exactly once, whatever is killed. */
#pragma once

#include "common/tuples/schema.h"
#include "formats/reader.h"
#include "kafka/settings.h"
#include "spout/settings.h"

/* What a source needs to know of the run. */
struct source_context {
    const struct spout_settings *settings; /* the start of the source's own settings, if it has any */
    const char *state_url;                 /* of the user's Redis that holds the state, or NULL */
    bool keeps_state;                      /* if not, the run is a trial, and leaves no mark on any server */
    double patience;                       /* seconds to wait for a server that has gone away */
    const struct kafka_settings *kafka;    /* the topology's */
    const char *newest;                    /* the state's time column, or NULL */
};

/* One of the columns that `map` joins into a field. */
struct joined_part {
    uint32_t field, column;
};

/* One input of a run. */
struct input {
    const struct source_type *type;
    struct source_context context;
    /* Where the options of named_sources.h come from: the input's named source, or else `context.settings`.
     */
    const struct spout_settings *source;
    struct table table;   /* its name and columns; the rest only if it is text */
    char *key;            /* under which the state keeps its position */
    uint64_t size;        /* in bytes, if it is known; otherwise 0 */
    struct reader reader; /* of text, in the spout */
    struct spool *spool;  /* of a pipe */
    void *own;            /* the source's */
    bool is_reference;
    bool is_of_new_source; /* no stored record is of its named source */
    uint64_t full_rows;    /* how many rows it had when absent.h read it */
    u32_array repeats;     /* of those, the numbers of the ones whose id an earlier row has, in order */

    /* Filled in by layout.h: the column of the id and of each of the schema's fields, or SCHEMA_NONE. */
    uint32_t id_column;
    u32_array id_parts; /* all the columns of a joined id, of which `id_column` is the first; or none */
    u32_array field_columns;
    ARRAY(struct joined_part) joined_parts; /* a field's follow each other */
    uint32_t deletion_field;                /* the schema's, for `delete_when`; or SCHEMA_NONE */
    uint32_t named_columns;                 /* the table's others are keys that JSON Lines may yet have */
};

/* A reference list is read with the options of the command's source, but is no part of it. */
static inline const char *input_source_name(const struct input *input)
{
    return input->is_reference ? NULL : input->source->name;
}

static inline bool input_is_full(const struct input *input)
{
    return input->source->full && !input->is_reference;
}

/* A place between two rows. */
struct source_position {
    struct position counts; /* `offset` must grow with each row */
    const char *token;      /* whatever else the source needs to find the place again; opaque text */
};

/* Where the spout is to start. */
struct resumption {
    const struct source_position *committed; /* NULL if the state has nothing of this input */
    bool is_from_this_command;               /* it was committed before a restart, not by an earlier run */
    bool is_latest; /* since then no other input has been read, and nothing has been forgotten */
    const struct schema *schema;
    uint64_t records; /* in the state */
};

#define SEEK_LATER 1

/* What has come and is not read yet, in whichever unit the source can count. */
struct source_lag {
    uint64_t bytes, entries;
};

struct source_type {
    /* For a source that a topology names as its spout's type. Its settings start with a `struct
     * spout_settings`, whose options it gets besides its own. Its first option names what to read. */
    const char *name, *summary;
    const struct option *options;
    size_t settings_size;

    /* Fills in the input's `table` and `key`. It must leave no connection open, since every worker would
     * inherit it. `close`, which is optional, is called even after a failure. */
    int (*open)(struct input *input, const char *path, struct error *error);
    void (*close)(struct input *input);

    /* Sets `*same` if the committed position was in this very input, and not in another of its name. Returns
     * SEEK_LATER if it cannot tell yet, and is then called again. */
    int (*seek)(struct input *input, const struct resumption *from, bool *same, struct error *error);
    /* Gives the next row without waiting, and gives it again until `advance`. */
    enum read_result (*poll)(struct input *input, const struct row **row, struct error *error);
    void (*advance)(struct input *input);
    /* Before the next row. The token is good until the next call to the source. */
    struct source_position (*position)(struct input *input);

    /* The rest is optional. */

    /* After READ_WAIT: readable when it is worth polling again, or -1. The spout also polls twice a second.
     */
    int (*descriptor)(const struct input *input);
    /* Everything before this position is committed; with `awaits_disk`, it will outlast a power cut too. */
    void (*acknowledge)(struct input *input, const struct source_position *position);
    bool awaits_disk;
    /* Asked about once a second. Without it, the lag is what is left of the input's `size`. */
    struct source_lag (*lag)(struct input *input);
    /* After READ_END: whether another input has taken this one's name, so that the spout must seek again. */
    bool (*is_replaced)(const struct input *input);
    /* The spout's last call, after the last `acknowledge`. It comes even if there was no `seek`. */
    void (*leave)(struct input *input);
};
