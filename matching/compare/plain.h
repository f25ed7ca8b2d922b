/* Comparing values by their spelling alone. Each function takes two cells that are there and are not equal.
 */
#pragma once

#include "matching/compare/level.h"

/* Typing errors, initials, and words added or moved. */
struct agreement compare_texts(struct field field, struct cell a, struct cell b);
/* Typing errors and dropped prefixes. */
struct agreement compare_codes(struct field field, struct cell a, struct cell b);
/* Typing errors, and day and month changing places. */
struct agreement compare_dates(struct field field, struct cell a, struct cell b);
