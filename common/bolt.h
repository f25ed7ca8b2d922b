/* What a bolt is: a descriptor and a few functions over batches. It sees no wire and applies no write,
 * so a test can run it in one process. One that has `restore` gets a Redis connection, to read from. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdint.h>

#include "common/base/option.h"
#include "common/base/ratio.h"
#include "common/containers/text_pool.h"
#include "common/shard.h"
#include "common/tuples/frame.h"
#include "common/tuples/schema.h"

#define BOLT_MOST_COUNTERS 12

struct snapshot;
struct store;

/* What all the bolts of a run have in common. */
struct bolt_context {
    const struct schema *schema;
    struct ratio threshold;   /* of the Jaccard join */
    uint32_t stored_records;  /* how many records the replay will bring before any new one */
    bool events;              /* whether anyone listens to PART_EVENTS */
    bool across_inputs;       /* only records of different inputs may match */
    bool one_to_one;          /* and a cluster has at most one record of each input */
    uint64_t dropped_records; /* how many more have come, whose numbers compactions have taken out */
    struct store *store;      /* committed state, to read; NULL unless the type has `restore` */
    struct shard shard;       /* the one member that differs among a run's bolts */
    bool moves;               /* the events must say when a record's cluster gets another id */
    uint32_t threads;         /* how many a bolt may use, or 0 for one on each core */
    bool is_temporary;        /* the state ends with the run, so only doppel itself can read it */
    json_t *subjects;         /* those that the user has given, by column; or NULL */
};

struct bolt {
    const struct bolt_context *context;
    const void *settings; /* the type's own struct, filled in from its options */
    uint64_t *counters;   /* one for each of the type's `counters` */
    void *state;          /* the bolt's own */
};

/* What the rest of the program needs to know about a type of bolt, so that it need not go by name. */
enum bolt_trait {
    BOLT_SCORES = 1, /* its score decides the matches, and the join's threshold only limits the candidates */
    BOLT_CLUSTERS = 2,          /* it keeps the clusters in Redis */
    BOLT_HAS_PRIORITY = 4,      /* on a busy processor, all give way to the last bolt that has this */
    BOLT_FORMS_PAIRS = 8,       /* so the topology has pairs to report */
    BOLT_ALLOWS_ANY_SCORE = 16, /* its pairs may score less than the join's threshold */
    BOLT_GIVES_VERDICTS = 32,   /* on each record, which its `list_verdicts` works out again for the report */
    BOLT_VETS_SETTINGS = 64,    /* its `restore` is quick, and may refuse options that are not `binding` */
};

/* How a bolt with memory divides it, in a topology with several shards. */
enum bolt_sharding {
    SHARDING_NONE,         /* one process sees everything */
    SHARDING_SIDE_BY_SIDE, /* each shard has a stream of its own, as do the stateless bolts that follow */
    SHARDING_IN_A_ROW,     /* the first shard takes the stream, the last emits, and PART_RELAY joins them */
};

/* A stored state, and where the rows of its verdicts go. */
struct verdict_request {
    struct store *store;
    const struct schema *schema;
    const struct text_pool *ids; /* of every record, by its number */
    void (*add_row)(void *context, uint32_t record, const char *const *cells, size_t count);
    void *context;
};

/* Only `execute` is required. */
struct bolt_type {
    const char *name;
    const char *summary;
    enum part takes;     /* the tuples of its incoming stream */
    enum part emits;     /* the tuples of its outgoing streams; PART_COUNT if it has none */
    unsigned also_takes; /* PART_BITs of the records, deletions, ages or decisions, from the spout */
    bool commits;        /* it emits PART_WRITES or PART_EVENTS */
    bool stateless;      /* so several instances may share the work; each ships one piece for each it takes */
    unsigned traits;     /* of enum bolt_trait */
    enum bolt_sharding sharding;
    const struct tuple_type *own_input, *own_output; /* where `takes` or `emits` is PART_OWN */
    const struct option *options;
    size_t settings_size;
    const char *counters[BOLT_MOST_COUNTERS]; /* names for the summary and the report */

    /* An error with STATUS_USAGE, such as an unknown column, ends the run with that status. */
    int (*open)(struct bolt *bolt, struct error *error);
    /* Loads what the bolt's own writes have stored. Called after `open`, on an empty state too, and before
     * the replay of the stored records. */
    int (*restore)(struct bolt *bolt, struct error *error);
    /* Saves or loads all that the replay would give it: see containers/snapshot.h. It loads after `restore`,
     * and then does not see the records that the snapshot covers. A topology has snapshots only if every bolt
     * with memory has this, save one that takes records and has no outgoing stream. */
    void (*snapshot)(struct bolt *bolt, struct snapshot *snapshot);
    /* `output` comes empty, with the input's header. */
    int (*execute)(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error);
    /* Adds what the bolt has held back. Called after the last piece of a BATCH_QUIET or BATCH_END batch. */
    int (*flush)(struct bolt *bolt, struct batch *output, struct error *error);
    /* Called even if `open` failed. */
    void (*close)(struct bolt *bolt);
    /* Needs no open bolt. Returns the verdicts' figures for report.json, or NULL after an error. */
    json_t *(*list_verdicts)(const struct verdict_request *request, struct error *error);
};

static inline const struct tuple_type *bolt_input(const struct bolt_type *type)
{
    return type->own_input ? type->own_input : &part_tuples[type->takes];
}

static inline const struct tuple_type *bolt_output(const struct bolt_type *type)
{
    return type->own_output ? type->own_output : &part_tuples[type->emits];
}
