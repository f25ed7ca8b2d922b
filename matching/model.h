/* The match model, after Fellegi and Sunter, "A Theory for Record Linkage". A pair's weight is the log2 of
 * the odds that it is one entity: a prior, plus a weight for each column's level of agreement. Two things
 * correct that sum where columns are not independent: dependences, and households. */
#pragma once

#include "matching/compare.h"

#define MODEL_HISTOGRAM_BINS 40
#define MODEL_HISTOGRAM_FROM (-40) /* bits; the first and the last bin also take what lies beyond */
#define MODEL_HISTOGRAM_STEP 3
#define MODEL_MOST_SCALE 10
#define MODEL_NO_LIMIT (100 * BIT)

struct column_model {
    int weights[LEVEL_COUNT]; /* log2(m / u): how much likelier the level is for one entity than for two */
    int usual_rarity;         /* an equal value weighs more if it is rarer than this, and less if commoner */
    int scale;                /* the user's factor, in hundredths */
    bool decisive;            /* the user's word that records equal in it are one entity */
    bool personal;            /* it tells the members of a household apart */
};

/* Where `given` agrees, strangers often agree in `column` too, which therefore adds no more than this. */
struct dependence {
    uint32_t column, given;
    int limits[LEVEL_COUNT];
};

struct model {
    uint32_t column_count;
    uint8_t *kinds; /* an enum kind for each column */
    struct column_model *columns;
    ARRAY(struct dependence) dependences;
    int partners;        /* log2 of the mean number of other records that a record's entity has */
    bool has_households; /* some columns are personal */
    int household_prior; /* log2 of the odds that two records of one household are one person */
    bool fixed;          /* it was given, and is not learnt again */
    uint32_t records;    /* how many had come when it was learnt */
    uint32_t histogram[MODEL_HISTOGRAM_BINS]; /* of the weights of the candidates that it was learnt from */
};

/* A model in which nothing weighs anything. */
void model_open(struct model *model, uint32_t column_count);
void model_close(struct model *model);

/* The weight of a pair drawn at random from the roster. */
int model_prior(const struct model *model, const struct roster *roster);

struct weighing {
    int sum;   /* of the prior and the columns */
    int total; /* the sum, or less if the two look like relatives */
    int columns[RECORD_MOST_FIELDS];
};

void model_weigh(const struct model *model, int prior, const struct agreement *agreements,
                 struct weighing *weighing);

/* What settles a pair. */
enum ground {
    GROUND_WEIGHTS,
    GROUND_DECISIVE,  /* equal in a decisive column */
    GROUND_IDENTICAL, /* nothing differs, and as much agrees as a row usually holds */
};

enum ground model_ground(const struct model *model, const struct roster *roster,
                         const struct agreement *agreements);
/* Only GROUND_DECISIVE gives MATCH_CERTAIN. */
double model_probability(enum ground ground, const struct weighing *weighing);

double weight_to_probability(int weight);
int weight_of_odds(double odds);
