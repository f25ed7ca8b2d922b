/* The matcher: takes records one at a time, and says which earlier ones each matches.
 *
 * The first records are a warm-up: they are held until a model has been learnt from them. After that each
 * record is judged as it comes. The pairs that match, or come close, are kept. From time to time a new model
 * is learnt from all of them, and they are all judged again (lesson.h), so that an early verdict is not the
 * last word.
 *
 * A record is judged with the counts as they stood when it came, so nothing depends on where batches end. */
#pragma once

#include "matching/graph.h"
#include "matching/model/verdict.h"
#include "matching/reading.h"
#include "matching/search/index.h"

struct matcher_settings {
    double threshold;
    uint64_t warm_up;
    bool across_inputs, one_to_one;
};

struct matcher {
    struct matcher_settings settings;
    struct rows rows;
    struct model model;
    bool has_model; /* false during the warm-up, when the next three are not open */
    struct reading reading;
    struct records records;
    struct index index;
    struct graph kept;   /* a pair may be here twice, and then the newer verdict holds */
    uint32_t link_count; /* among the kept */
    uint64_t comparisons;
    u32_array others; /* of the record in hand */
    match_array in_hand;
};

/* Opens it in its warm-up. */
void matcher_open(struct matcher *matcher, const struct schema *schema, struct matcher_settings settings);
void matcher_close(struct matcher *matcher);

/* Reads and files every row by the model's profile. Call it whenever that has changed. */
void matcher_read_rows(struct matcher *matcher);

/* These two bring back what was stored. */
void matcher_remember(struct matcher *matcher, const struct record *record, uint32_t input);
void matcher_keep(struct matcher *matcher, struct match pair);

/* In these, `candidates` are earlier records that the caller has found, and `said` gets struct matches. */
void matcher_add(struct matcher *matcher, const struct record *record, uint32_t input,
                 const u32_array *candidates, struct buffer *said);
/* Says the record's links and remembers nothing. The matcher must have a model. */
void matcher_look_up(struct matcher *matcher, const struct record *record, const u32_array *candidates,
                     struct buffer *said);
/* The record may have been all that linked some others, so those are judged against each other. */
void matcher_delete(struct matcher *matcher, uint32_t record, struct buffer *said);
