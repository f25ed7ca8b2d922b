/* Which records have outlived the spout's `expire`. Each has a time, and is due once the clock is that long
 * past it. The intake then deletes it like any other.
 *
 * By arrival, the clock is the machine's, and KEY_ARRIVALS says when each stretch of records came. By a
 * column, the clock is the latest time of any record so far, so the same rows always leave the same records.
 * Both are committed with the batch that changes them. Zeroed, it lets nothing expire. */
#pragma once

#include "common/tuples/record.h"
#include "redis/state.h"
#include "spout/id_table.h"
#include "spout/settings.h"

#define EXPIRY_NEVER INT64_MAX /* the time of a record that is never due */

/* The records below `end`, and not of an earlier arrival, had come by this time. */
struct arrival {
    int64_t time;
    uint32_t end;
};

struct timed_record {
    int64_t time;
    uint32_t record, holder; /* its place in the id table, which another record may have taken since */
};

struct expiry {
    int64_t seconds, clock;
    uint32_t field;    /* of the time column, or SCHEMA_NONE */
    char *clock_field; /* of KEY_META, for that column's clock */
    ARRAY(struct arrival) arrivals;
    size_t arrivals_gone;            /* the first so many have been deleted */
    size_t arrivals_passed;          /* by the replay */
    bool owes_arrival;               /* the last is not written yet */
    ARRAY(struct timed_record) heap; /* with the earliest on top */
    ARRAY(int64_t) times;            /* of each id's record, by its place in the id table */
};

/* The field that `expire_column` names, or SCHEMA_NONE. */
int expiry_find_field(const struct schema *schema, const struct spout_settings *settings, uint32_t *field,
                      struct error *error);

int expiry_open(struct expiry *expiry, const struct spout_settings *settings, const struct state *state,
                struct store *store, struct error *error);
void expiry_free(struct expiry *expiry);

/* Brings the machine's clock up to date. */
void expiry_tick(struct expiry *expiry);

/* Finds a new record's time. Returns why it has none, or NULL. */
const char *expiry_time_of_new(const struct expiry *expiry, const struct record *record, int64_t *time);
/* For the stored records, in order. One whose time cannot be read never expires. */
int64_t expiry_time_of_stored(struct expiry *expiry, const struct record *record);
/* Whether the holder's record is due, or would be once a record of this time had come. */
bool expiry_is_due_by(const struct expiry *expiry, const struct id_table *ids, const struct id_holder *holder,
                      int64_t time);

/* Takes note of the record that has just been given to this holder. */
void expiry_add(struct expiry *expiry, const struct id_table *ids, const struct id_holder *holder,
                int64_t time);
/* For a batch with new records, after which the state has numbered `records`. */
void expiry_write_batch(struct expiry *expiry, uint32_t records, struct buffer *writes);

/* The holder of the next record that is due, which the caller must delete. When there is none, it adds the
 * writes that bring KEY_ARRIVALS up to date, and returns NULL. */
struct id_holder *expiry_next_due(struct expiry *expiry, struct id_table *ids, struct buffer *writes);
