/* The records of one period go through the matcher's steps together, in slices. A thread takes a slice at a
 * time, and within it each step starts fetching what the next will need. */
#pragma once

#include "matching/matcher/judge.h"
#include "matching/matcher/periods.h"

#define SLICE_RECORDS 32
#define MOST_SLICES (LONGEST_PERIOD / SLICE_RECORDS)

/* Each record's part of an array ends where the next one's begins. */
struct slice {
    uint32_t first, count;
    bool is_read[SLICE_RECORDS]; /* not if it is deleted, or if this shard has no use for it */
    struct buffer packed;
    u32_array keys, candidates;
    struct judged judged;
    size_t packed_starts[SLICE_RECORDS + 1], key_starts[SLICE_RECORDS + 1], pair_starts[SLICE_RECORDS + 1];
};

/* Some consecutive records: LONGEST_PERIOD at most. They have their numbers in the store. */
struct span {
    uint32_t first, count;
    const struct raw_values *rows;
    uint32_t first_row;          /* the first one's place there */
    const u64_array *candidates; /* pair_keys, in order, if the records are to be judged; or else NULL */
};

struct slice *slices_open(void);
void slices_close(struct slice *slices);

/* Normalizes the records. Those that the matcher needs go into the store, and its own into the index. */
void slices_take_in(struct matcher *matcher, const struct span *span);

/* After that: finds more candidates for each record, and calls judge_candidates. */
void slices_judge(struct matcher *matcher, const struct span *span);

/* An early model knows too little to say which pairs are hopeless, so all are kept for the next. */
static inline bool slices_keep_all(const struct matcher *matcher, uint32_t record)
{
    return !matcher->model.fixed && matcher->settings.dropped_records + record < matcher->settings.warm_up;
}

static inline struct probe slice_probe(const struct slice *slice, uint32_t i)
{
    return (struct probe){slice->first + i, (packed_record)slice->packed.bytes + slice->packed_starts[i]};
}

static inline size_t slice_packed_size(const struct slice *slice, uint32_t i)
{
    return slice->packed_starts[i + 1] - slice->packed_starts[i];
}
