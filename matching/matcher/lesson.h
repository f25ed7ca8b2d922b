/* A lesson: the matcher looks at its columns again, learns a new model from all that it holds, and judges
 * every kept pair by it. What changes is said as a revision.
 *
 * Lessons come ever more seldom, so together they cost about twice the last one.
 *
 * Of several shards, only the first learns. The others are given its model. */
#pragma once

#include "matching/matcher/guests.h"
#include "matching/matcher/matcher.h"

/* After a record: at the end of the warm-up, whenever the records have doubled, and whenever the links have
 * grown eightfold, as they do when a messy feed follows a clean list. Also soon after a column's first value.
 */
bool lesson_is_due(const struct matcher *matcher);
/* Whether some records cannot be judged well without one, so that a quiet source should not hold it up. */
bool lesson_is_awaited(const struct matcher *matcher);
/* At the end of the input, unless little has been added since the last one. */
bool lesson_is_due_at_end(const struct matcher *matcher);
/* Whether records have come since the last one, and it was learnt without some of the answers. */
bool lesson_has_new_answers(const struct matcher *matcher);

/* The first half: replaces the model. `guests` are the answers' records that only other shards have. */
void lesson_learn(struct matcher *matcher, const struct guests *guests);
/* In place of that, where the caller has replaced a model whose profile had this digest. */
void lesson_prepare(struct matcher *matcher, uint64_t former_digest);
/* The second half: replaces the kept pairs. */
void lesson_revise(struct matcher *matcher, struct buffer *said);

/* Both halves, for a matcher that nobody listens to. */
void lesson_take(struct matcher *matcher);

/* Makes a second matcher that is past its warm-up, for an answer that cannot wait. */
void lesson_take_aside(const struct matcher *matcher, struct matcher *aside);
