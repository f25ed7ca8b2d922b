/* Which records have outlived the spout's `expire`. Each has a time, and is due once the clock is that long
 * past it. The intake then deletes it like any other. A rejected row loses its text once the clock is that
 * long past where it stood when the row came.
 *
 * By arrival, the clock is the machine's, and KEY_ARRIVALS says when each stretch of records came. By a
 * column, it is that of column_clock.h, so the same rows always leave the same records. Both are committed
 * with the batch that changes them. So is EXPIRY_DUE_FIELD, the machine's time at which something is next
 * due, for the commands that read a stopped state. Zeroed, it lets nothing expire. */
#pragma once

#include "common/tuples/record.h"
#include "spout/arrivals.h"
#include "spout/column_clock.h"
#include "spout/id_table.h"
#include "spout/rejected_rows.h"
#include "spout/settings.h"

#define EXPIRY_NEVER INT64_MAX /* the time of a record that is never due */

struct timed_record {
    int64_t time;
    uint32_t record, holder; /* its place in the id table, which another record may have taken since */
};

struct expiry {
    int64_t seconds;
    int64_t now;    /* by the machine's clock */
    uint32_t field; /* of the time column, if `clock` has one */
    struct column_clock clock;
    struct arrivals arrivals, reject_arrivals;
    size_t arrivals_passed;          /* by the replay */
    uint32_t rejects_expired;        /* the first so many */
    int64_t stored_due;              /* what EXPIRY_DUE_FIELD holds, or -1 */
    bool has_warned;                 /* of stored records without a time */
    ARRAY(struct timed_record) heap; /* with the earliest on top */
    ARRAY(int64_t) times;            /* of each id's record, by its place in the id table */
};

/* For a state on which nothing runs: whether something in it may have expired. */
int expiry_is_owed(const struct spout_settings *settings, struct store *store, bool *is_owed,
                   struct error *error);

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

/* Takes note of the record that has just been given to this holder. `is_stored` in a replay. */
void expiry_add(struct expiry *expiry, const struct id_table *ids, const struct id_holder *holder,
                int64_t time, bool is_stored);
/* Notes the arrival of a batch with new records, after which the state has numbered `records`. */
void expiry_note_batch(struct expiry *expiry, uint32_t records);
/* Stores whatever has changed. */
void expiry_write(struct expiry *expiry, const struct state *state, const struct rejected_rows *rejects,
                  struct buffer *writes);

/* The holder of the next record that is due, which the caller must delete. When there is none, it drops the
 * arrivals that are due, and returns NULL. */
struct id_holder *expiry_next_due(struct expiry *expiry, struct id_table *ids, struct buffer *writes);
/* Erases the text of up to `most` rejected rows that are due. True if there were any. */
bool expiry_erase_rejects(struct expiry *expiry, struct rejected_rows *rejects, size_t most,
                          struct buffer *writes);
