#pragma once

#include "common/containers/snapshot.h"
#include "matching/matcher/matcher.h"

/* Saves or loads all that a matcher gets from its records, and ends the snapshot. To load, the matcher has
 * its model and its kept pairs, which may be newer than the snapshot, and no record. */
void matcher_snapshot(struct matcher *matcher, struct snapshot *snapshot);
