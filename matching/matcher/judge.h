/* Judging pairs of the matcher's records. */
#pragma once

#include "matching/matcher/memory.h"

/* A pair that has not been judged, with its similarity if the model needs that. */
struct match judge_prepare(const struct matcher *matcher, uint32_t a, uint32_t b);

/* Adds such a pair to the kept ones, unless it is another shard's or too unlike to be worth comparing in
 * full. */
void judge_consider(struct matcher *matcher, uint32_t a, uint32_t b);

/* Fills in an agreement for each fact. The pair's lead is measured against the kept pairs of its two records.
 */
void judge_compare(const struct matcher *matcher, struct match pair, struct agreement *agreements);

/* Sets the pair's score and kind, and returns whether it is close to a match. */
bool judge_pair(struct matcher *matcher, const struct model *model, struct match *pair);

/* Two records that match a third should match each other. So the record's partners are judged in pairs, which
 * either gives their cluster more links or shows that the record bridges two entities. A record with only one
 * partner is judged against that one's. Adds to the kept pairs. */
void judge_partners(struct matcher *matcher, uint32_t record);

/* Judges the record's partners in a chain, which can take the record's place between them. */
void judge_survivors(struct matcher *matcher, uint32_t record);
