/* The entities that have a dozen records or more, each known by the usual value of its facts.
 *
 * Such an entity alone would make its name, its birth and its phone look common, and so weaken all that joins
 * its records. So the counts take its values once (counts.h). Whether a record is one of its goes by the
 * record's cells alone, and not by any link: a large entity with a common-looking name has no links yet. */
#pragma once

#include "matching/facts/facts.h"

#define NO_LARGE_ENTITY UINT32_MAX
#define MOST_LARGE_ENTITIES 4096

/* Zeroed, it has none. */
struct large_entities {
    u32_array tags;  /* for each entity, the tag of each fact */
    u64_array index; /* ascending: the tag of a fact that can lead to an entity, above the entity's number */
};

void large_entities_free(struct large_entities *entities);

static inline uint32_t large_entities_count(const struct large_entities *entities, const struct facts *facts)
{
    return (uint32_t)entities->tags.count / max_u32(facts_count(facts), 1);
}

/* Fills in a hash of each of a record's cells, or 0 for one that is empty or only repeats other facts. */
void large_entity_tags(const struct facts *facts, const struct cell *cells, uint32_t *tags);

/* Whether a value of the fact can be the sign of one entity, as a sex or a town cannot. */
static inline bool large_entity_is_led_by(const struct facts *facts, uint32_t fact)
{
    return !fact_has(facts, fact, FACT_COMMON | FACT_VAGUE);
}

/* `tags` has one for each fact. */
void large_entities_add(struct large_entities *entities, const struct facts *facts, const uint32_t *tags);

/* The entity that a record with these tags belongs to, or NO_LARGE_ENTITY. */
uint32_t large_entities_look_up(const struct large_entities *entities, const struct facts *facts,
                                const uint32_t *tags);

/* Positive if the record belongs to the entity with the `usual` tags; the more so, the surer that is. */
int large_entity_fit(const struct facts *facts, const uint32_t *usual, const uint32_t *tags);
