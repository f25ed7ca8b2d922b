/* Finds large entities among the records.
 *
 * The records that share a value are mostly one entity's if they also have a usual value in every other fact.
 * Namesakes differ in their births or their towns, a chain's branches in their streets, and the residents of
 * a home in their names. */
#pragma once

#include "matching/records/large_entities.h"
#include "matching/records/record_store.h"

/* Adds those that it does not have yet, going by the counted records, or of very many by an even sample.
 * Returns whether there were any. */
bool find_large_entities(struct large_entities *entities, const struct facts *facts,
                         const struct record_store *store);
