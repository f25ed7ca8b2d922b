/* The matcher: takes records as they come, and says which earlier ones each matches.
 *
 * The first records are a warm-up: they are held until a model has been learnt from them. After that each
 * record is judged as it comes. The pairs that match, or come close, are kept. From time to time a new model
 * is learnt from all of them, and they are all judged again (training.h), so that an early verdict is not the
 * last word.
 *
 * The functions here change the matcher, and one thread calls them. They share out the searching and the
 * comparing (judge.h) among the matcher's threads, and apply the results in order. */
#pragma once

#include "matching/matcher/state.h"

/* Opens it in its warm-up. It must not move. To let it drop raw values, set `rows.fetch`. */
void matcher_open(struct matcher *matcher, const struct schema *schema, struct matcher_settings settings);
void matcher_close(struct matcher *matcher);

/* Call one of these whenever the model has been reset or replaced. The first is for a model that reads the
 * rows as the last one did. The second reads them all again, and ends the warm-up. */
void matcher_adopt_model(struct matcher *matcher);
int matcher_read_rows(struct matcher *matcher, struct error *error);

/* Drops the cells of the other shards' records that it no longer needs. */
void matcher_release_all(struct matcher *matcher);

/* The next record, which waits until one of the next two functions takes it in. */
void matcher_receive(struct matcher *matcher, const struct record *record);

/* Takes in the waiting records, which are stored ones of this input, without judging them. */
void matcher_remember(struct matcher *matcher, uint32_t input);

/* What the matcher says of some new records. Zeroed, it is empty. */
struct announcements {
    match_array matches;
    u32_array causes; /* for each match, the record whose arrival led to it */
};

/* Takes in and judges some of the waiting records before `end`: at least one, and never past a point where a
 * training may be due. `candidates` has the pair_keys of the pairs that the caller has found, in order. */
void matcher_add(struct matcher *matcher, uint32_t end, uint32_t input, const u64_array *candidates,
                 struct announcements *said);

/* The record may have been all that linked some others, so those are judged against each other, unless `said`
 * is NULL. */
void matcher_delete(struct matcher *matcher, uint32_t record, match_array *said);

/* Says that `rows.fetch` can now give the records before this one. */
void matcher_note_stored(struct matcher *matcher, uint32_t end);

/* How many pairs it has judged since the last call. */
uint64_t matcher_take_comparisons(struct matcher *matcher);
