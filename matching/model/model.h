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

#include "matching/model/correction.h"

#define MODEL_HISTOGRAM_BINS 40
#define MODEL_HISTOGRAM_FROM (-40) /* bits; the first and the last bin also take what lies beyond */
#define MODEL_HISTOGRAM_STEP 3
#define MODEL_NO_LIMIT (100 * BIT)
#define MODEL_NEVER_MOVES (-100 * BIT)

typedef int level_weights[LEVEL_COUNT];

struct fact_model {
    level_weights weights; /* log2(m / u): how much likelier the level is for one entity than for strangers */
    int usual_rarity;      /* an equal value weighs more if it is rarer than this, and less if commoner */
};

/* Where `given` agrees, strangers often agree in `fact` too, which therefore adds no more than this. */
struct dependence {
    uint32_t fact, given;
    level_weights limits;
};

enum rival_kind {
    RIVAL_RELATIVE,
    RIVAL_TWIN,
    RIVAL_NEIGHBOUR,
    RIVAL_BRANCH,
    RIVAL_LOOK_ALIKE,
    RIVAL_COUNT, /* also stands for the stranger */
};

extern const char *const rival_names[RIVAL_COUNT + 1];

struct rival {
    level_weights *weights; /* for each fact; NULL if the model has no such rival */
    int prior;              /* log2 of the number of matching pairs for each pair of rivals */
    int moved;
};

struct model {
    struct words words;
    struct profile profile;
    struct facts facts;
    struct fact_model *weights; /* for each fact */
    ARRAY(struct dependence) dependences;
    struct rival rivals[RIVAL_COUNT];
    struct correction correction;
    int partners;     /* log2 of the mean number of other records that a record's entity has */
    int moved;        /* the weight of another address, against a stranger */
    uint32_t format;  /* of the file that it was read from, or MODEL_FORMAT */
    bool fixed;       /* it was given, and is not learnt again */
    uint64_t records; /* how many had come when it was learnt */
    uint32_t links;   /* how many there were then */
    uint32_t histogram[MODEL_HISTOGRAM_BINS]; /* of the weights of the candidates that it was learnt from */
};

#define MODEL_FORMAT 2

/* A model with no facts yet. */
void model_open(struct model *model, const struct schema *schema);
void model_close(struct model *model);
/* Lays out the facts that follow from its profile, with no weights and no rivals. */
void model_reset(struct model *model);
/* Gives it a rival against which nothing weighs anything. */
struct rival *model_add_rival(struct model *model, enum rival_kind kind);

/* The weight of a pair drawn at random from the records. */
int model_prior(const struct model *model, const struct records *records);

struct weighing {
    int sums[RIVAL_COUNT + 1]; /* against each rival, and last against a stranger */
    enum rival_kind closest;   /* the one with the least sum */
    int total;                 /* that sum */
    bool has_moved;            /* then the address's facts weigh nothing, and `moved` counts in their place */
    int facts[MOST_FACTS];     /* against a stranger */
};

void model_weigh(const struct model *model, int prior, const struct agreement *agreements,
                 struct weighing *weighing);

/* One fact's part in the sum against a rival, or against a stranger. */
int model_weight_against(const struct model *model, enum rival_kind rival, uint32_t fact,
                         const struct agreement *agreements, const struct weighing *weighing);

double weight_to_probability(int weight);
int weight_of_odds(double odds);
