/* A second matcher, trained on the same records, that answers a question and leaves the first as it is. */
#pragma once

#include "matching/matcher/state.h"

/* Opens one that is past its warm-up, for a look-up that cannot wait. Close it even after a failure. */
int aside_open(struct matcher *aside, const struct matcher *matcher, struct error *error);

/* Fills in the model's `trial`: matches the newest records with the doubted columns read the other way. */
int aside_try_doubts(struct matcher *matcher, struct error *error);
