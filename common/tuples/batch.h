/* A batch: the unit of work, of transport and of commit.
 *
 * The spout numbers the batches. Every bolt sees every number, in order, even when it has nothing to do;
 * only a look-up may pass it by.
 * A batch's content is in parts, one for each kind of tuple. A few records can give very many pairs, so a
 * bolt may ship its output in several pieces of bounded size; the next bolt executes once for each piece.
 * The spout's own parts come whole, with the first piece. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/containers/buffer.h"

/* Each has an entry in part_tuples: see frame.c. */
enum part {
    PART_RECORDS,   /* the new records: see record.h */
    PART_DELETIONS, /* uint32_t numbers of earlier records, deleted before the new ones are added */
    PART_TERMS,     /* each new record's terms as terms_append() writes them, then a newline */
    PART_BLOCKS,    /* each new record's term ids and the members of its blocks: see blocks.h */
    PART_PAIRS,     /* candidate pairs, with their terms: see pair.h */
    PART_OWN,       /* tuples that a family of bolts defines for itself: see bolt.h */
    PART_MATCHES,   /* struct match: see pair.h */
    PART_WRITES,    /* for the committer to apply: see redis/writes.h */
    PART_EVENTS,    /* for the sinks: see event.h */
    PART_DECISIONS, /* struct decision, for each that has been made or withdrawn: see decision.h */
    PART_AGES,      /* the ages of those new records that are updates: see ages.h */
    PART_RELAY,     /* from one shard of a bolt to the next: see relay.h */
    PART_COUNT,
};

#define PART_BIT(part) (1u << (part))

enum batch_flag {
    BATCH_MORE = 1,   /* more pieces of this batch follow */
    BATCH_REPLAY = 2, /* stored records at start-up: rebuild memory, and emit no results or writes */
    BATCH_QUIET = 4,  /* a live source has had nothing to say for a while */
    BATCH_END = 8,    /* the last batch of the run */
    BATCH_QUERY = 16, /* records to look up: emit their matches, and remember and write nothing */
    BATCH_ASKED = 32, /* someone waits to hear that it has gone through */
    BATCH_LEARN = 64, /* learn from the decisions now, and judge every pair again */
    /* The state has been compacted, and `first_record` records will be replayed. The batch is empty. A bolt
     * never sees it: it is closed, and then opened and restored again. */
    BATCH_RENUMBERED = 128,
    BATCH_REFERENCE = 256, /* its records are rows of a reference list */
    BATCH_SETTLE = 512,    /* with BATCH_QUIET: the inputs have ended, but the run goes on */
    BATCH_REMOVES = 1024,  /* it deletes, replaces or erases something */
    BATCH_COVERED = 2048,  /* with BATCH_REPLAY: the snapshots have its records, so it has no terms */
    BATCH_SNAPSHOT = 4096, /* with BATCH_END: save new snapshots */
    /* With BATCH_REPLAY: the run will only answer look-ups. A bolt with no outgoing stream takes no part in
     * those, so it skips the batch. With BATCH_COVERED as well, the batch carries no records. */
    BATCH_FOR_LOOK_UPS = 8192,
};

struct batch_header {
    uint64_t number;
    uint64_t committed; /* this batch and all before it are known to be in Redis */
    uint32_t first_record, record_count;
    uint32_t input; /* which of the state's inputs the records came from, from 0 */
    uint32_t flags;
    uint64_t dropped_records; /* with BATCH_RENUMBERED, for the bolts' context */
    /* With BATCH_QUERY: how many of each record's best candidates to emit, as MATCH_NONE if they do not
     * match; or 0 for its matches alone. */
    uint64_t candidates_wanted;
};

struct batch {
    struct batch_header header;
    struct buffer parts[PART_COUNT];
    /* Set by the runtime on a bolt's output: sends the parts on as a piece and empties them. */
    int (*ship)(struct batch *batch, struct error *error);
    size_t piece_bytes;
};

/* Empties the parts and keeps their memory. */
void batch_clear(struct batch *batch);
void batch_free(struct batch *batch);
size_t batch_bytes(const struct batch *batch);

/* A bolt whose output can be far larger than its input calls this between tuples. It may block, which is
 * the backpressure, and it may empty every part. */
int batch_ship_if_full(struct batch *output, struct error *error);

static inline bool batch_has(const struct batch *batch, unsigned flags)
{
    return batch->header.flags & flags;
}

/* The items of a part that is a plain array. */
#define BATCH_ITEMS(batch, part, type) ((const type *)(const void *)(batch)->parts[part].bytes)
#define BATCH_COUNT(batch, part, type) ((batch)->parts[part].size / sizeof(type))
