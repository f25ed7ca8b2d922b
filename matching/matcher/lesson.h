/* A lesson: the matcher looks at its columns again, learns a new model from all that it holds, and judges
 * every kept pair by it. What changes is said as a revision.
 *
 * Lessons come ever more seldom, so together they cost about twice the last one. */
#pragma once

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

/* Replaces the model and the kept pairs. `said` may be NULL. */
void lesson_take(struct matcher *matcher, struct buffer *said);

/* Makes a second matcher that is past its warm-up, for an answer that cannot wait. */
void lesson_take_aside(const struct matcher *matcher, struct matcher *aside);
