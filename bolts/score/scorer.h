/* The score bolt's memory, and what it does with one record.
 *
 * The first records are a warm-up: their candidates are held until a model has been learnt from them. After
 * that each record is scored as it comes, and a new model is learnt whenever the number of records reaches a
 * power of two. A record is scored with the counts as they stood when it came, so nothing depends on where
 * batches end. */
#pragma once

#include "bolts/score/held.h"
#include "bolts/score/namesakes.h"
#include "common/bolt.h"
#include "matching/learn.h"

struct score_settings {
    double threshold;
    uint64_t warm_up;
    char *model;
    struct text_list kinds, weights, same_if_equal;
};

enum score_counter {
    SCORE_COMPARED,
    SCORE_MATCHED,
    SCORE_MODELS
};

/* What the user has said of a column. */
struct override {
    uint8_t kind; /* KIND_COUNT to infer it */
    int scale;    /* negative to leave it */
    bool decisive;
};

struct scorer {
    const struct score_settings *settings;
    uint64_t *counters;
    struct override *overrides; /* for each column */
    struct roster roster;
    struct model model;
    bool warming_up, model_unstored;
    struct held held;
    ARRAY(struct namesakes) decisive;
    match_array candidates; /* of the next record */
};

int scorer_open(struct scorer *scorer, const struct bolt *bolt, struct error *error);
int scorer_restore(struct scorer *scorer, const struct bolt_context *context, struct error *error);
void scorer_close(struct scorer *scorer);

/* Takes the next record, whose candidates the caller has put in `candidates`. What it does follows the flags
 * of `output`. */
int scorer_take(struct scorer *scorer, const struct record *record, struct batch *output,
                struct error *error);
void scorer_delete(struct scorer *scorer, uint32_t record, struct batch *output);
int scorer_end_warm_up(struct scorer *scorer, struct batch *output, struct error *error);
/* Adds the writes that are due. */
void scorer_store(struct scorer *scorer, struct batch *output);
