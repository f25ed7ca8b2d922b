/* The blocks that offer every earlier record whose Jaccard similarity to a new one can reach the threshold.
 *
 * A partner y of record x shares at least α terms with it, so a probe may overlook α - 1 and still meet y.
 * It holds under any order of terms, so changing frequencies never force re-indexing.
 *
 * The plain probe ignores x's α - 1 most frequent terms and reads the whole blocks of the others. Those
 * blocks grow with the stream, which makes it quadratic. The pair probe reads blocks of two terms, which
 * are far smaller. Terms get one of K colours by hash, and a record joins the block of every two of its
 * terms that have one colour and are past their heads. If a probe reads the heads and the pair blocks of
 * some terms of one colour, a partner that it did not meet shares at most one of them. So each colour
 * that is read overlooks one term, as each ignored term does, and the two together must stay within α - 1.
 *
 * α grows with the partner's size, so records are indexed apart by size class, and each class is probed
 * only as deeply as its smallest possible partner demands. A term that the class has only in
 * its head needs no block there at all. */
#pragma once

#include "bolts/blocking/plan.h"
#include "common/base/ratio.h"
#include "common/containers/snapshot.h"

/* Many colours make a record cheap to add and its blocks large, which suits a small class. So a class that is
 * full takes no more records, and is succeeded by a larger one with fewer colours. */
struct size_class {
    uint32_t least_terms, most_terms;
    uint64_t records, most_records;
    uint32_t bit;               /* in a term's `classes`; past the 32nd, classes share them */
    uint32_t smallest, largest; /* of the records in it; 0 while it is empty */
    uint32_t colours;           /* 0 if it has no pair blocks */
    bool has_term_blocks;       /* for probes whose α is too small for its colours */
    uint32_t salt;              /* added to its keys, since all classes share one table */
};

/* A term's place in the chain of one record's terms of its colour. */
struct colour_link {
    uint32_t earlier, first;
    float earlier_count; /* the sum of the counts of all the earlier ones */
};

struct exact_index {
    struct ratio threshold;
    ARRAY(struct size_class) classes; /* a successor comes later */
    /* Scratch: chains of one record's terms by colour, what each would cost to read, and whose heads it must.
     */
    u32_array last_of_colour;
    ARRAY(struct colour_link) links;
    u64_array offers;
    ARRAY(bool) head_wanted;
};

/* `class_records` is how many records the first class of each size takes. */
void exact_index_init(struct exact_index *index, struct ratio threshold, uint64_t class_records);
void exact_index_free(struct exact_index *index);
void exact_index_snapshot(struct exact_index *index, struct snapshot *snapshot);

/* `terms` are a record's `count` terms, rarest first; `count` is at least 1. */
void exact_index_plan_probe(struct exact_index *index, const struct lexicon *lexicon,
                            const struct record_term *terms, uint32_t count, struct plan *plan);
void exact_index_plan_entry(struct exact_index *index, struct lexicon *lexicon,
                            const struct record_term *terms, uint32_t count, struct plan *plan);
