/* When a new model is learnt. Trainings come ever more seldom, so together they cost about twice the last. */
#pragma once

#include "matching/matcher/state.h"

/* Past so many records one model differs little from the last. */
#define STEADY_FROM 131072

/* After matcher_add: at the end of the warm-up, whenever the records have doubled (or from STEADY_FROM on,
 * grown fourfold), and whenever the links have grown eightfold, as they do when a messy feed follows a clean
 * list. Also soon after a column's first value. */
bool training_is_due(const struct matcher *matcher);
/* Whether some records cannot be judged well without one, so that a quiet source should not hold it up. */
bool training_is_awaited(const struct matcher *matcher);
/* At the end of the input, unless little has been added since the last one. */
bool training_is_due_at_end(const struct matcher *matcher);
/* Whether records have come since the last one, and it was learnt without some of the answers. */
bool training_has_new_answers(const struct matcher *matcher);
