#pragma once

#include "common/containers/snapshot.h"
#include "matching/matcher/matcher.h"

/* Saves or loads all that a matcher gets from its records, and ends the snapshot. To load, the matcher has
 * its model and its kept pairs, which may be newer than the snapshot, and no record. Its rows must be ones
 * that it can fetch, since they are not in the file. A damaged snapshot is no error here: see snapshot_end.
 */
int matcher_snapshot(struct matcher *matcher, struct snapshot *snapshot, struct error *error);
