/* The spout: first replays the state's stored records, then reads each input from where the state left off.
 */
#pragma once

#include "redis/store.h"
#include "spout/decide.h"
#include "spout/put.h"
#include "spout/recency.h"
#include "spout/row_limit.h"
#include "spout/source.h"

struct spout_plan {
    const struct spout_settings *settings;
    struct input *inputs; /* bound to the state's schema */
    size_t input_count;
    const struct text_pool *absent; /* ids to delete after the last row: see absent.h */
    const char *newest;             /* the state's time column, or NULL */
    time_reader *read_time;
    bool writes;          /* its batches are committed, as those of a look-up are not */
    bool outlasts_inputs; /* as a server does */
    bool only_looks_up;
    bool row_numbers_collide; /* with those of other inputs, today's or another run's */
    unsigned parts;           /* PART_BITs of what the topology uses */
    size_t batch_records, batch_bytes;
    uint32_t covered_records;    /* the first so many are in the bolts' snapshots */
    uint64_t first_epoch, epoch; /* of this command, and of this start of its topology */
};

enum spout_result {
    SPOUT_FAILED = -1,
    SPOUT_BATCH,
    SPOUT_WAIT, /* nothing to send now */
    SPOUT_END,  /* nothing to send ever again */
};

#define SPOUT_SMALL_BATCH_ROWS 64

enum spout_order {
    SPOUT_READ,
    SPOUT_SMALL_BATCH, /* read at most SPOUT_SMALL_BATCH_ROWS */
    SPOUT_HOLD,        /* read no input for now */
    SPOUT_STOP,        /* read nothing more that can be read another time, but empty the spools */
};

struct spout;

/* `plan` and `store` must outlive it. */
struct spout *spout_open(const struct spout_plan *plan, struct store *store, struct error *error);
void spout_close(struct spout *spout);

/* Fills an empty batch whose number is set. It never waits for more rows: a partial batch goes at once.
 * The stored records come first, whatever the order. */
enum spout_result spout_next(struct spout *spout, enum spout_order order, struct batch *batch,
                             struct error *error);

/* Fills an empty batch with the deletion of what has expired; false if there is nothing to send. Call it
 * before each batch of any other kind. */
bool spout_expire(struct spout *spout, struct batch *batch);

/* Once the stored records have all gone out, these may fill a batch in place of spout_next. */
bool spout_is_restored(const struct spout *spout);
/* Looks up records, packed as in PART_RECORDS. */
void spout_look_up(struct spout *spout, const char *packed, size_t size, struct batch *batch);
/* Deletes the records and rejected rows with these ids, each of which ends in NUL. Marks in `found` those
 * that had any. All that it has sent must be committed. */
enum spout_result spout_forget(struct spout *spout, const char *ids, size_t size, bool *found,
                               struct batch *batch, struct error *error);
/* Stores records, packed as in PART_RECORDS and no two with one id, and says in `puts` how each fared. */
enum spout_result spout_put(struct spout *spout, const char *packed, size_t size, struct put *puts,
                            struct batch *batch, struct error *error);
/* Takes decisions as decide_all does. The batch must go out even if they are refused. */
enum spout_result spout_decide(struct spout *spout, const char *packed, size_t size, struct decided *decided,
                               struct batch *batch, struct error *error);
/* The batch on which the bolts learn. */
void spout_learn(struct spout *spout, struct learning learning, struct batch *batch);
/* Starts a batch that has no records. */
void spout_begin_empty(struct spout *spout, struct batch *batch);

/* For when all that it has sent is committed, and the state has been compacted: it replays the stored records
 * again, and then reads on. The input stays open meanwhile. */
int spout_start_over(struct spout *spout, struct error *error);
/* The state as it will be once all that has been sent is committed. Good until spout_start_over. */
const struct state *spout_state(const struct spout *spout);

/* After SPOUT_WAIT: readable when it is worth asking again; or -1. */
int spout_descriptor(const struct spout *spout);

/* Tells it the last batch that is committed, and the last that is also on disk, for it to acknowledge to the
 * sources. Returns true while it wants to hear of later ones. */
bool spout_committed(struct spout *spout, uint64_t committed, uint64_t on_disk);

/* Summed over the inputs that it has yet to finish. It may ask a server, so call it sparingly. */
struct source_lag spout_lag(struct spout *spout);

/* How many bytes of the inputs are behind it, and how many rows it has read itself. */
uint64_t spout_progress(const struct spout *spout);
uint64_t spout_rows_read(const struct spout *spout);
/* After SPOUT_END. */
struct row_tally spout_tally(const struct spout *spout);
/* How many rows the state has rejected in all its runs, with the batches that are on their way. */
uint64_t spout_rejected_rows(const struct spout *spout);
