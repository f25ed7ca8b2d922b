/* Pairs of records on the wire: candidates on their way through the filters (PART_PAIRS), and matches
 * (PART_MATCHES). Both are in order of the later record, then the earlier. The score bolt may follow a
 * record's matches with what it has found out about older pairs. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/ratio.h"
#include "common/containers/array.h"
#include "common/tuples/batch.h"

/* A term as the filters see it: its rank above its id, so that ascending keys are rarest first. Both sides
 * of a pair are keyed at one moment, which lets a filter merge them with no state of its own. */
typedef uint32_t term_key;

struct pair_side {
    uint32_t record, term_count;
};

struct pair {
    struct pair_side earlier, later;
    term_key keys[]; /* the earlier record's, ascending, then the later one's */
};

/* What a pair's score rests on. The cluster bolt goes by this, and never by a particular score. The numbers
 * are stored. */
enum match_basis {
    BASIS_WEIGHED, /* evidence, which other links must support before it joins two clusters */
    BASIS_COPIES,  /* the two records have the same values */
    BASIS_FORCED,  /* a rule, such as same_if_equal, whatever else the records say */
};

/* What a bolt says of a pair. A bolt that only finds or filters pairs says MATCH_LINK. The numbers are
 * stored. */
enum match_kind {
    MATCH_LINK,        /* the two match */
    MATCH_NONE,        /* they do not, as things stand */
    MATCH_CONFLICT,    /* they contradict each other, which counts against joining their clusters */
    MATCH_CANNOT_LINK, /* they never share a cluster */
    /* These belong to a revision: see revision.h. */
    MATCH_RESTATED,  /* a link that was announced before, and still holds */
    MATCH_WITHDRAWN, /* one that no longer does */
    MATCH_REVISION_BEGINS,
    MATCH_REVISION_ENDS,
    MATCH_REINSTATED, /* a stored link that had ceased to hold, and holds again */
    MATCH_AMENDMENT_BEGINS,
    MATCH_KIND_COUNT,
};

static inline bool match_kind_begins(enum match_kind kind)
{
    return kind == MATCH_REVISION_BEGINS || kind == MATCH_AMENDMENT_BEGINS;
}

struct match {
    uint32_t earlier, later;
    double score;
    uint32_t kind;       /* an enum match_kind */
    uint16_t similarity; /* of two things as a whole, in thousandths, where the model uses it */
    uint16_t basis;      /* an enum match_basis */
};

/* A link that a join has found. Two records with the very same terms are one entity by rule. */
static inline struct match match_of_join(uint32_t earlier, uint32_t later, double similarity)
{
    return (struct match){earlier, later, similarity, MATCH_LINK,
                          .basis = similarity == 1 ? BASIS_FORCED : BASIS_WEIGHED};
}

static inline bool match_is_link(const struct match *match)
{
    return match->kind == MATCH_LINK || match->kind == MATCH_RESTATED;
}

typedef ARRAY(struct match) match_array;

/* Two records as one number, which sorts in the order of the wire. */
static inline uint64_t pair_key(uint32_t earlier, uint32_t later)
{
    return (uint64_t)later << 32 | earlier;
}

static inline const term_key *pair_later_keys(const struct pair *pair)
{
    return pair->keys + pair->earlier.term_count;
}

static inline size_t pair_bytes(const struct pair *pair)
{
    return sizeof *pair + (pair->earlier.term_count + pair->later.term_count) * sizeof(term_key);
}

/* The pair after `pair` in a part, the first if that is NULL, or NULL at the end. */
static inline const struct pair *pair_next(const struct buffer *pairs, const struct pair *pair)
{
    size_t offset = pair ? (size_t)((const char *)pair - pairs->bytes) + pair_bytes(pair) : 0;
    return offset < pairs->size ? (const void *)(pairs->bytes + offset) : NULL;
}

/* Adds a pair whose keys the caller then fills in. */
struct pair *pair_append(struct buffer *pairs, struct pair_side earlier, struct pair_side later);

typedef bool pair_test(const struct pair *pair, struct ratio threshold);

/* Copies the pairs that pass `test`. */
void batch_keep_pairs(const struct batch *input, struct batch *output, pair_test *test,
                      struct ratio threshold);

/* Counts the pair's shared terms, and adds it to `matches` if its Jaccard similarity reaches the threshold.
 */
void pair_verify(const struct pair *pair, struct ratio threshold, struct buffer *matches);

/* Restores the order of a part that was put together from several bolt instances' shares. */
void pairs_sort(struct buffer *pairs);
void matches_sort(struct buffer *matches);
