/* The match model, after Fellegi and Sunter, "A Theory for Record Linkage".
 *
 * A pair's weight is the log2 of the odds that it is one entity: a prior, plus a weight for each fact's level
 * of agreement. The classic model weighs "one entity" against "two strangers". But most wrong matches are no
 * strangers: they are relatives, neighbours, branches or sibling products, who agree in much. So the pair is
 * also weighed against each such rival, with weights of its own, and its total is the least of these sums.
 *
 * Two more things keep one fact from counting many times. Of two facts that go together, such as a postcode
 * and its town, the weaker is limited to what it adds. And an address that differs in all its parts is one
 * move. */
#pragma once

#include <math.h>

#include "matching/model/correction.h"
#include "matching/profile/profile.h"
#include "matching/records/large_entities.h"

#define MODEL_FORMAT 3
#define MODEL_HISTOGRAM_BINS 40
#define MODEL_HISTOGRAM_FROM (-40) /* bits; the first and the last bin also take what lies beyond */
#define MODEL_HISTOGRAM_STEP 3
#define MODEL_NO_LIMIT (100 * BIT)
#define MODEL_NEVER_MOVES (-100 * BIT)

struct fact_model {
    /* log2 of how much likelier each level is for one entity than for each rival. Those of LEVEL_MISSING, and
     * of the rivals that the model does not have, are 0. */
    int16_t weights[LEVEL_SLOTS][RIVAL_SLOTS];
    int usual_rarity; /* an equal value weighs more if it is rarer than this, and less if commoner */
    unsigned enables; /* a bit for each rival that needs this fact */
};

/* Where `given` agrees, strangers often agree in `fact` too, which therefore adds no more than this. */
struct dependence {
    uint32_t fact, given;
    int16_t limits[LEVEL_SLOTS];
};

/* How many of some records have a match if each doubted column is read the other way: as the occasion's if it
 * is the entity's, and otherwise as the entity's. All are 0 if no column is doubted. */
struct doubt_trial {
    uint32_t records, matched;
    uint32_t confirmed; /* of the matched: those with a match that the model itself accepts too */
};

struct model {
    struct words words;
    struct profile profile;
    struct facts facts;
    struct large_entities large_entities;
    struct fact_model *of_fact;
    ARRAY(struct dependence) dependences;
    unsigned rivals; /* a bit for each that it has; the stranger's is always set */
    /* For the stranger, log2 of the mean number of other records that a record's entity has. For any other
     * rival, log2 of the number of matching pairs for each of its pairs. */
    int priors[RIVAL_SLOTS];
    int moved[RIVAL_SLOTS]; /* the weight of another address */
    struct correction correction;
    bool fixed;             /* it was given, and is not learnt again */
    uint32_t former_format; /* of the text that it was converted from, or 0 */

    /* How it was learnt. */
    uint64_t records;  /* how many had come */
    uint32_t links;    /* how many there were then */
    uint32_t rounds;   /* until it converged */
    double likelihood; /* of the candidates, in bits for each, beyond their likelihood as strangers */
    uint32_t histogram[MODEL_HISTOGRAM_BINS]; /* of their weights */
    struct doubt_trial trial;
};

/* A model with no facts yet. */
void model_open(struct model *model, const struct schema *schema);
void model_close(struct model *model);
/* Lays out the facts that follow from its profile, with no weights and no rival but the stranger. */
void model_reset(struct model *model);

/* Changes whenever the same row would be read or counted differently. */
uint64_t model_digest(const struct model *model);

static inline bool model_has_rival(const struct model *model, enum rival rival)
{
    return model->rivals >> rival & 1;
}

static inline double weight_to_probability(int weight)
{
    return 1 / (1 + exp2((double)-weight / BIT));
}

static inline int weight_of_odds(double odds)
{
    return (int)lround(log2(odds) * BIT);
}
