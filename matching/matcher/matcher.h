/* The matcher: takes records one at a time, and says which earlier ones each matches.
 *
 * The first records are a warm-up: they are held until a model has been learnt from them. After that each
 * record is judged as it comes. The pairs that match, or come close, are kept. From time to time a new model
 * is learnt from all of them, and they are all judged again (lesson.h), so that an early verdict is not the
 * last word.
 *
 * A record is judged with the counts as they stood when it came, so nothing depends on where batches end. */
#pragma once

#include "matching/matcher/memory.h"

/* Opens it in its warm-up. */
void matcher_open(struct matcher *matcher, const struct schema *schema, struct matcher_settings settings);
void matcher_close(struct matcher *matcher);

/* Reads and files every row by the model's profile. Call it whenever that has changed. */
void matcher_read_rows(struct matcher *matcher);

/* Drops the values of the other shards' records that it no longer needs. */
void matcher_release_all(struct matcher *matcher);

/* Brings back a stored record, without judging it. */
void matcher_remember(struct matcher *matcher, const struct record *record, uint32_t input);

/* Starts fetching what leads to a record that will soon be a candidate. */
void matcher_expect(const struct matcher *matcher, uint32_t candidate);

/* In these, `candidates` are earlier records that the caller has found, and `said` gets struct matches. */
void matcher_add(struct matcher *matcher, const struct record *record, uint32_t input,
                 const u32_array *candidates, struct buffer *said);
/* Says the record's links, under its own number, and remembers nothing. The matcher must have a model. */
void matcher_look_up(struct matcher *matcher, const struct record *record, const u32_array *candidates,
                     struct buffer *said);
/* The record may have been all that linked some others, so those are judged against each other. */
void matcher_delete(struct matcher *matcher, uint32_t record, struct buffer *said);
