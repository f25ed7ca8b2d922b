/* Records, pairs and rejects as they are stored: a CSV row each, in a list. */
#pragma once

#include "common/tuples/pair.h"
#include "common/tuples/record.h"
#include "redis/state.h"
#include "redis/writes.h"

/* `packed` is one record, as in PART_RECORDS. `write` is an RPUSH to KEY_RECORDS; `scratch` is any buffer. */
void rows_write_record(struct write write, const char *packed, size_t size, struct buffer *scratch);
/* Leaves an empty row, so that the later records keep their numbers. */
void rows_write_deletion(struct buffer *writes, uint32_t record);
/* `key` is KEY_PAIRS, or another list of its form. */
void rows_write_matches(struct buffer *writes, enum key key, const struct match *matches, size_t count);

struct reject {
    uint64_t line;
    const char *reason, *row, *file;
    const char *id; /* what stands where the id should, so that an erasure can find the row; or empty */
};

/* False once it has been erased. */
static inline bool reject_has_text(const struct reject *reject)
{
    return *reject->row || *reject->id;
}

void rows_write_reject(struct buffer *writes, const struct reject *reject);
void rows_replace_reject(struct buffer *writes, size_t index, const struct reject *reject);

/* The visitors' arguments live for the call, and nonzero stops the walk. */

/* Visits `count` records from `first`, which must all be there. A deleted one has an empty id. */
typedef int record_visitor(void *context, const struct record *record, struct error *error);
int rows_each_record(struct store *store, const struct schema *schema, size_t first, size_t count,
                     record_visitor *visit, void *context, struct error *error);
/* The same for the records that have these numbers, in their order. */
int rows_pick_records(struct store *store, const struct schema *schema, const u32_array *numbers,
                      record_visitor *visit, void *context, struct error *error);

/* A record as Redis has it: a CSV row of its id and its fields, or an empty one if it is deleted. */
struct stored_row {
    uint32_t number;
    const char *text;
    size_t length;
};

/* As rows_each_record, for a caller that can use most rows without parsing them. */
typedef int stored_row_visitor(void *context, const struct stored_row *row, struct error *error);
int rows_each_stored(struct store *store, size_t first, size_t count, stored_row_visitor *visit,
                     void *context, struct error *error);
/* Appends the row's strings to `cells`, for record_unpack. Fails if the row is damaged. */
int rows_unpack(const struct stored_row *row, size_t field_count, struct buffer *cells, struct error *error);

/* Visits the pairs among the first `records` records, deleted ones included. */
typedef int match_visitor(void *context, const struct match *match, struct error *error);
int rows_each_match(struct store *store, enum key key, uint64_t records, match_visitor *visit, void *context,
                    struct error *error);

typedef int reject_visitor(void *context, const struct reject *reject, struct error *error);
int rows_each_reject(struct store *store, reject_visitor *visit, void *context, struct error *error);
