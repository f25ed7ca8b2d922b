/* Which clusters share an address, and which of those are a household.
 *
 * Two people at one address are likely to be a household if few other families live there, whatever their
 * names. The odds fall as the address gets more families, and each value that the two share raises them by
 * the model's weight for a relative against a stranger. So a family is found in a block of flats too.
 *
 * The number of relations is linear in that of the records. A value that many at the address share, such as a
 * hostel's phone, counts for nothing, and at a crowded address each cluster is related to the first alone. */
#pragma once

#include "matching/relations/address_book.h"
#include "matching/relations/relation.h"

/* `clusters` has the oldest record of each record's cluster, or NO_RECORD for a deleted one. Records past its
 * end are left out too. Appends the relations; two clusters that share several addresses may get several. */
void households_find(const struct address_book *book, const u32_array *clusters, relation_array *relations);
