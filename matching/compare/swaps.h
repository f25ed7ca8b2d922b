/* Values that stand in the wrong column. */
#pragma once

#include "matching/compare/comparer.h"

/* Looks for the earlier record's unexplained values among the later record's. A fact whose value turns up
 * gets its type's `swapped` level. */
void swaps_find(struct comparer *comparer, struct agreement *agreements);
