#include "matching/compare/swaps.h"

#include "matching/compare/spelling.h"

#define SHORTEST_SWAPPED 3
#define MOST_OPEN_FACTS 64 /* among more, a value turns up in another column by chance */

/* An unexplained value. Values that are one edit apart begin or end with the same two bytes, so those rule
 * out nearly all the others quickly. */
struct open_value {
    uint16_t fact, group, beginning, end;
};

static struct open_value open_value_of(const struct facts *facts, uint32_t fact, struct cell cell)
{
    struct open_value open = {(uint16_t)fact, (uint16_t)facts_type(facts, fact)->swap_group, 0, 0};
    memcpy(&open.beginning, cell.text, 2);
    memcpy(&open.end, cell.text + cell.length - 2, 2);
    return open;
}

static void try_swap(struct field from, struct field to, struct agreement *agreement)
{
    struct cell a = field_a(from), b = field_b(to);
    if (!(a.length > SHORTEST_WITH_TYPO ? cells_one_edit_apart(a, b) : cells_identical(a, b)))
        return;
    struct agreement swap =
        agreement_of(field_fact(from)->type->swapped, least_of(rarity_of(from, a), rarity_of(to, b)));
    if (agreement->level != swap.level || swap.rarity > agreement->rarity)
        *agreement = swap;
}

void swaps_find(struct comparer *comparer, struct agreement *agreements)
{
    const struct facts *facts = comparer->facts;
    struct open_value earlier[MOST_OPEN_FACTS], later[MOST_OPEN_FACTS];
    uint32_t earlier_count = 0, later_count = 0;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        const struct fact_type *type = facts_type(facts, fact);
        unsigned level = agreements[fact].level;
        if (type->swap_group == SWAP_NEVER || fact_has(facts, fact, FACT_OF_COMPANION) ||
            (level != LEVEL_MISSING && !level_is(type, level, LIKENESS_NONE)))
            continue;
        if (earlier_count == MOST_OPEN_FACTS || later_count == MOST_OPEN_FACTS)
            return;
        if (comparer->a[fact].length >= SHORTEST_SWAPPED)
            earlier[earlier_count++] = open_value_of(facts, fact, comparer->a[fact]);
        if (comparer->b[fact].length >= SHORTEST_SWAPPED)
            later[later_count++] = open_value_of(facts, fact, comparer->b[fact]);
    }
    for (const struct open_value *from = earlier; from < earlier + earlier_count; from++)
        for (const struct open_value *to = later; to < later + later_count; to++)
            if ((from->beginning == to->beginning || from->end == to->end) && from->group == to->group &&
                from->fact != to->fact)
                try_swap((struct field){comparer, from->fact}, (struct field){comparer, to->fact},
                         &agreements[from->fact]);
}
