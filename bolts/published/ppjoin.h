/* PPJoin and PPJoin+, the batch joins that RIJOIN grew from: Xiao, Wang, Lin, Yu and Wang, "Efficient
 * Similarity Joins for Near Duplicate Detection". Exact, in one thread, with every record in memory. */
#pragma once

#include "common/containers/dictionary.h"
#include "common/tuples/pair.h"

/* The records to join, numbered from 0. Zeroed, it is empty. */
struct collection {
    struct dictionary dictionary;
    u32_array terms; /* every record's term ids in turn, with repeats */
    u64_array ends;  /* of each record's */
};

/* Adds `count` records, from their lines of terms as PART_TERMS holds them. */
void collection_add(struct collection *collection, const char *lines, size_t count);
void collection_free(struct collection *collection);

struct ppjoin_counts {
    uint64_t candidates; /* pairs that the prefix, length and position filters let through */
    uint64_t verified;   /* those whose terms were counted: for PPJoin+, what the suffix filter left */
};

/* Appends a struct match for every pair that reaches the threshold, in order of the later record and then
 * the earlier. It empties the collection. */
struct ppjoin_counts ppjoin(struct collection *collection, struct ratio threshold, bool filters_suffixes,
                            struct buffer *matches);
