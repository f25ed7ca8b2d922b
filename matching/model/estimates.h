/* The second half of a round of learning: turns the counted levels into shares, and those into weights. Each
 * share starts from what its type of fact says is usual, and stays within that type's bounds. */
#pragma once

#include "matching/model/sample.h"

/* What a model is learnt from. */
struct evidence {
    struct learnt_records records;
    struct sample candidates;
    double candidates_per_sampled; /* how many of all the candidates each one in the sample stands for */
    double pair_share;    /* of all the pairs of records, those that may match: less than 1 when linking */
    bool one_to_one;      /* a record's candidates then compete for it */
    double two_inputs[2]; /* how many records the two largest inputs have */
};

/* Strangers are counted in a sample of their own, so among the candidates their place is the duplicates'. */
#define DUPLICATES RIVAL_STRANGER

struct fact_estimate {
    /* Numbers of pairs, at each level. */
    by_level strangers;
    double candidates[LEVEL_SLOTS][RIVAL_SLOTS];
    by_level proven; /* duplicates that are equal in a fact with FACT_PROVES */

    by_level m, u;
    double sharing[RIVAL_COUNT]; /* how often each rival has the entity's own value */
};

struct estimates {
    struct model *model;
    const struct evidence *evidence;
    struct fact_estimate *facts;
    double pairs[RIVAL_SLOTS];
    double addressed, moved; /* duplicates that both have an address; and those that have two */
    unsigned overfull;       /* a bit for each rival that has had more pairs than there can be */
};

void estimates_open(struct estimates *estimates, struct model *model, const struct evidence *evidence);
void estimates_close(struct estimates *estimates);

/* Forgets what was counted among the candidates. */
void estimates_begin_round(struct estimates *estimates);
/* Sets the model's weights and priors. */
void estimates_end_round(struct estimates *estimates, bool has_counted_candidates);

/* With one to one, a pair is linked only if neither record has a better partner. Where most records find one,
 * few are left over, and two that are left over are that much likelier to belong together (Sadinle, "Bayesian
 * Estimation of Bipartite Matchings for Record Linkage"). This raises the priors to match. */
void estimates_favour_the_left_over(const struct estimates *estimates);
