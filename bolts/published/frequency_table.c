#include "bolts/published/frequency_table.h"

bool frequency_table_raise(struct frequency_table *table, uint32_t term)
{
    if (term == table->counts.count) {
        array_push(&table->counts, 1);
        array_push(&table->terms, term);
        array_push(&table->positions, (uint32_t)table->terms.count);
        return true;
    }
    uint32_t *terms = table->terms.items, *positions = table->positions.items;
    uint32_t count = ++table->counts.items[term], before = positions[term], at = before - 1;
    for (; at && table->counts.items[terms[at - 1]] < count; at--) {
        terms[at] = terms[at - 1];
        positions[terms[at]] = at + 1;
    }
    terms[at] = term;
    positions[term] = at + 1;
    return positions[term] != before;
}

/* An insertion sort, which is quick on a record that is nearly in order from its last sorting. The thesis
 * relies on that. */
void frequency_table_sort(const struct frequency_table *table, uint32_t *terms, size_t count)
{
    const uint32_t *positions = table->positions.items;
    for (size_t next = 1; next < count; next++) {
        uint32_t term = terms[next];
        size_t at = next;
        for (; at && positions[terms[at - 1]] < positions[term]; at--)
            terms[at] = terms[at - 1];
        terms[at] = term;
    }
}

void frequency_table_free(struct frequency_table *table)
{
    array_free(&table->counts);
    array_free(&table->positions);
    array_free(&table->terms);
}
