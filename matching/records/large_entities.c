#include "matching/records/large_entities.h"

#define MOST_TRIED 16 /* of the entities that have one value; the record's other values lead to the rest */
#define END_BYTES 4
#define FIRST_END 0x01fu
#define LAST_END 0x3e0u
#define NEVER_ZERO 0x80000000u

void large_entities_free(struct large_entities *entities)
{
    array_free(&entities->tags);
    array_free(&entities->index);
}

/* A tag is a hash of the whole cell, but its low bits go by the cell's two ends. A slip leaves one of those
 * as it was. */
static uint32_t tag_of(struct cell cell, uint32_t fact)
{
    uint32_t length = min_u32(cell.length / 2, END_BYTES);
    uint32_t whole = (uint32_t)mix_u64(cell_hash(cell) + fact),
             first = (uint32_t)cell_hash((struct cell){cell.text, length}),
             last = (uint32_t)cell_hash((struct cell){cell.text + cell.length - length, length});
    return NEVER_ZERO | (whole & ~(FIRST_END | LAST_END)) | (first & FIRST_END) | (last & LAST_END);
}

/* A value that is missing, or may be a slip, has no vote. */
static int vote_of(uint32_t usual, uint32_t tag)
{
    if (!usual || !tag)
        return 0;
    return usual == tag ? 1 : (usual ^ tag) & FIRST_END && (usual ^ tag) & LAST_END ? -1 : 0;
}

void large_entity_tags(const struct facts *facts, const struct cell *cells, uint32_t *tags)
{
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        tags[fact] = cells[fact].length && !fact_has(facts, fact, FACT_DERIVED | FACT_OF_ROW)
                         ? tag_of(cells[fact], fact)
                         : 0;
}

void large_entities_add(struct large_entities *entities, const struct facts *facts, const uint32_t *tags)
{
    uint32_t entity = large_entities_count(entities, facts);
    u64_array *index = &entities->index;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        array_push(&entities->tags, tags[fact]);
        if (!tags[fact] || !large_entity_is_led_by(facts, fact))
            continue;
        uint64_t entry = (uint64_t)tags[fact] << 32 | entity;
        size_t place = count_below_u64(index->items, index->count, entry);
        array_push(index, 0);
        memmove(index->items + place + 1, index->items + place, (index->count - place - 1) * sizeof entry);
        index->items[place] = entry;
    }
}

/* More facts must agree than differ. An address has many parts, which must not outvote the rest, or everyone
 * in a care home would belong to its one large entity. */
int large_entity_fit(const struct facts *facts, const uint32_t *usual, const uint32_t *tags)
{
    int all = 0, beside_address = 0;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        int vote = vote_of(usual[fact], tags[fact]);
        all += vote;
        beside_address += fact_has(facts, fact, FACT_OF_ADDRESS) ? 0 : vote;
    }
    return beside_address < 0 ? beside_address : all;
}

uint32_t large_entities_look_up(const struct large_entities *entities, const struct facts *facts,
                                const uint32_t *tags)
{
    const u64_array *index = &entities->index;
    uint32_t best = NO_LARGE_ENTITY;
    int best_fit = 0;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        size_t first = count_below_u64(index->items, index->count, (uint64_t)tags[fact] << 32),
               end = min_size(index->count, first + MOST_TRIED);
        for (size_t at = first; at < end && index->items[at] >> 32 == tags[fact]; at++) {
            uint32_t entity = (uint32_t)index->items[at];
            int fit =
                large_entity_fit(facts, entities->tags.items + (size_t)entity * facts_count(facts), tags);
            if (fit > best_fit) {
                best_fit = fit;
                best = entity;
            }
        }
    }
    return best;
}
