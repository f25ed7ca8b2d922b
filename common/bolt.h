/* What a bolt is: a descriptor and a few functions over batches. It sees no socket and applies no write,
 * so a test can run it in one process. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/option.h"
#include "common/base/ratio.h"
#include "common/tuples/batch.h"
#include "common/tuples/schema.h"

#define BOLT_MOST_COUNTERS 12

struct store;

/* What all the bolts of a run have in common. */
struct bolt_context {
    const struct schema *schema;
    struct ratio threshold;  /* of the Jaccard join */
    uint32_t stored_records; /* how many records the replay will bring before any new one */
    bool events;             /* whether anyone listens to PART_EVENTS */
    struct store *store;     /* committed state, to read; NULL unless the type has `restore` */
};

struct bolt {
    const struct bolt_context *context;
    const void *settings; /* the type's own struct, filled in from its options */
    uint64_t *counters;   /* one for each of the type's `counters` */
    void *state;          /* the bolt's own */
};

/* Only `execute` is required. */
struct bolt_type {
    const char *name;
    const char *summary;
    enum part takes;     /* the tuples of its incoming stream */
    enum part emits;     /* the tuples of its outgoing streams; PART_COUNT if it has none */
    unsigned also_takes; /* PART_BITs of PART_RECORDS or PART_DELETIONS, which come straight from the spout */
    bool commits;        /* it emits PART_WRITES or PART_EVENTS */
    bool stateless;      /* so several instances may share the work; each ships one piece for each it takes */
    bool sets_the_pace;  /* it has the most work, so the other processes give way to it on a busy processor */
    const struct option *options;
    size_t settings_size;
    const char *counters[BOLT_MOST_COUNTERS]; /* names for the summary and the report */

    /* An error with STATUS_USAGE, such as an unknown column, ends the run with that status. */
    int (*open)(struct bolt *bolt, struct error *error);
    /* Loads what the bolt's own writes have stored. Called after `open`, on an empty state too, and before
     * the replay of the stored records. */
    int (*restore)(struct bolt *bolt, struct error *error);
    /* `output` comes empty, with the input's header. */
    int (*execute)(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error);
    /* Adds what the bolt has held back. Called after the last piece of a BATCH_QUIET or BATCH_END batch. */
    int (*flush)(struct bolt *bolt, struct batch *output, struct error *error);
    /* Called even if `open` failed. */
    void (*close)(struct bolt *bolt);
};
