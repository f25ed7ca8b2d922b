/* Turns rows into a batch's records: checks each row, settles its id, finds its terms, and collects the
 * writes that store it. Every row ends up accepted, repeated, rejected, late, kept out as forgotten, or a
 * deletion.
 */
#pragma once

#include "redis/ages.h"
#include "redis/rows.h"
#include "spout/carried.h"
#include "spout/decide.h"
#include "spout/expiry.h"
#include "spout/forgotten.h"
#include "spout/put.h"
#include "spout/recency.h"
#include "spout/row_log.h"

struct intake {
    const struct spout_settings *settings;
    struct state *state; /* whose counts it keeps up to date */
    unsigned parts;      /* PART_BITs of what the topology uses */
    struct id_table ids;
    struct ledger decisions;
    struct ages stored_ages; /* for the replay */
    struct expiry expiry;
    struct recency recency;
    struct rejected_rows rejects;
    struct forgotten forgotten;
    struct carried carried;
    struct row_log reject_log, forgotten_log, late_log;
    bool logs_rejects; /* since the warning at the end of the run may be long in coming */
    struct batch *batch;
    struct buffer stored_rows; /* one RPUSH, which the batch's other writes must not interrupt */
    struct write store_row;
    struct buffer id, joined, scratch;
    bool has_references;
    size_t cleared; /* how many of the ids intake_clear_input has been through */
    struct record record;
    uint64_t rejected;   /* rows, since the caller last set it */
    const char *refusal; /* under `strict`, why the last row stops the run */
};

void intake_free(struct intake *intake);

/* A batch's records start at `first_record`. */
void intake_begin(struct intake *intake, struct batch *batch, uint32_t first_record);
void intake_end(struct intake *intake);

/* Takes one of the input's rows. `id_prefix` may be NULL. Returns false, having done nothing, if the row
 * deletes or replaces a record and must wait for the next batch to do so; or if it sets `refusal`. */
bool intake_row(struct intake *intake, const struct input *input, const struct row *row,
                const char *id_prefix);

/* The row's id, until the next call of any kind. */
const char *intake_id_of(struct intake *intake, const struct input *input, const struct row *row,
                         const char *id_prefix);

/* Fails if the last row has set `refusal`. */
int intake_check_refusal(const struct intake *intake, const struct input *input, const struct row *row,
                         struct error *error);

/* Takes a record, packed as in PART_RECORDS, in the place of any of an earlier batch that has its id. A
 * rejected one is not kept, since its sender is told. Returns the end of `packed`. */
const char *intake_put(struct intake *intake, const char *packed, struct put *put);

/* Takes a record that is stored already. */
void intake_replay(struct intake *intake, const struct record *record);

/* Takes a record, packed as in PART_RECORDS, that is only to be looked up. Returns its end. */
const char *intake_query(struct intake *intake, const char *packed);

/* Deletes a record of an earlier batch. `successor` is the record that is about to take its id. With
 * ID_VACANT there is none, and the rejected rows that have its id lose their text. */
void intake_delete_holder(struct intake *intake, struct id_holder *holder, uint32_t successor);
/* The same for whatever has this id, at its source's word. With --newest it notes the time of `request`, the
 * row that asks for the deletion; if that is NULL or has none, the deleted record's. */
void intake_delete_id(struct intake *intake, const char *id, const struct record *request);

/* For a ROW_CLEARS: fills a batch that has been begun with the deletions of up to `most` records of the
 * batch's input. False once there are none left, and then the input's rejected rows lose their text, and the
 * row counts as taken. */
bool intake_clear_input(struct intake *intake, const struct input *input, size_t most);

/* Erases the records and the rejected rows that have these ids, and keeps them out from now on. Marks in
 * `found` the ids that had any; the others are kept out too, since a deletion leaves no trace. All earlier
 * batches must be committed. */
int intake_forget(struct intake *intake, struct store *store, const struct text_list *ids, bool *found,
                  struct error *error);

/* Fills a batch that has been begun with the deletions of up to `most` records that have expired, and the
 * erasure of as many rejected rows. False if it leaves the batch empty. */
bool intake_expire(struct intake *intake, size_t most);
