/* What is known of each kind of fact before any data is seen: how the records of one entity agree in it, and
 * how often each rival shares it.
 *
 * Learning starts from these figures and refines them, but only within their bounds. Without the bounds it
 * would settle on whatever group of look-alikes is largest, and take a household or a street for one entity.
 */
#pragma once

#include "matching/model/model.h"

/* Something for each level of one fact. */
typedef double by_level[LEVEL_COUNT];

/* A share, and the range that learning may move it in. */
struct belief {
    double usual, least, most;
};

/* These fill in shares that add up to 1: among the pairs of one entity, of strangers, and of look-alikes. */
void belief_of_duplicates(enum fact_kind kind, enum entity entity, by_level shares);
void belief_of_strangers(enum fact_kind kind, by_level shares);
/* False where a look-alike has no shares of its own for this fact, and simply shares it or does not. */
bool belief_of_look_alikes(enum fact_kind kind, by_level shares);

/* The most that the records of one entity can really differ in this fact. */
double belief_most_different(enum fact_kind kind, enum entity entity);

/* Whether the model should weigh pairs against this rival. */
bool belief_has_rival(enum rival_kind rival, const struct model *model);
/* How many pairs of the rival there are for each matching pair. */
double belief_of_rival_pairs(enum rival_kind rival);
/* How often the rival has the entity's own value of the fact. */
struct belief belief_of_sharing(enum rival_kind rival, enum fact_kind kind);

/* Raises the shares of the close levels: twins get names that go together more often than strangers do. */
void belief_of_twins_names(by_level shares);

/* How often two records of one entity have other addresses, and how often two rivals do. */
struct belief belief_of_moving(enum entity entity);
double belief_of_rival_elsewhere(enum rival_kind rival);

/* Whether the fact may describe just the row, as a visit's date or a price does, and nothing is lost without
 * it. */
bool belief_is_in_doubt(const struct facts *facts, uint32_t fact);

/* An entity has one of these and keeps it, so that a real difference is strong evidence against a match. */
static inline bool fact_is_personal(enum fact_kind kind)
{
    return kind == FACT_GIVEN || kind == FACT_SUFFIX || kind == FACT_BIRTH || kind == FACT_SEX ||
           kind == FACT_ID || kind == FACT_MODEL;
}
