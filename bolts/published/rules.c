#include "bolts/published/rules.h"

#include "common/base/numbers.h"

/* Terms common to the first `later_count` of one record and the first `earlier_count` of the other. It goes
 * term by term, as the thesis does: a merge would need both records in today's order. */
static uint32_t count_common(const struct rijoin_pair *pair, uint32_t later_count, uint32_t earlier_count)
{
    const uint32_t *earlier = rijoin_pair_earlier_terms(pair);
    uint32_t common = 0;
    for (uint32_t i = 0; i < later_count; i++)
        for (uint32_t j = 0; j < earlier_count; j++)
            common += pair->terms[i] == earlier[j];
    return common;
}

static uint32_t larger_size(const struct rijoin_pair *pair)
{
    return max_u32(pair->later.term_count, pair->earlier.term_count);
}

/* floor(n G) */
static uint32_t share_of(uint32_t size, struct ratio limit)
{
    return (uint32_t)(size * limit.numerator / limit.denominator);
}

bool rijoin_sizes_pass(const struct rijoin_pair *pair, struct ratio limit)
{
    return ratio_at_least(min_u32(pair->later.term_count, pair->earlier.term_count), larger_size(pair),
                          limit);
}

bool rijoin_prefixes_pass(const struct rijoin_pair *pair, struct ratio limit)
{
    uint32_t first = pair->later.term_count - share_of(pair->later.term_count, limit);
    uint32_t second = pair->earlier.term_count - share_of(pair->earlier.term_count, limit);
    return count_common(pair, first, second) > share_of(min_u32(first, second), limit);
}

/* Equation 4.2: ceil(n G / 2). */
static uint32_t prefix_size(struct pair_side side, struct ratio limit)
{
    return (jaccard_smallest_partner(limit, side.term_count) + 1) / 2;
}

bool rijoin_plus_prefixes_pass(const struct rijoin_pair *pair, struct ratio limit)
{
    return count_common(pair, prefix_size(pair->later, limit), prefix_size(pair->earlier, limit)) &&
           ratio_at_least(count_common(pair, pair->later.term_count, pair->earlier.term_count),
                          larger_size(pair), limit);
}

/* The place of `term` among the falling numbers from place `low` to `high`, counting from 1; or else 0. */
static uint32_t search(const uint32_t *terms, uint32_t low, uint32_t high, uint32_t term, uint32_t depth)
{
    if (!depth || low > high)
        return 0;
    uint32_t middle = (low + high) / 2;
    if (terms[middle - 1] == term)
        return middle;
    return terms[middle - 1] > term ? search(terms, middle + 1, high, term, depth - 1)
                                    : search(terms, low, middle - 1, term, depth - 1);
}

/* The one-letter names are those of Equation 4.4. */
bool rijoin_plus_suffixes_pass(const struct rijoin_pair *pair, struct ratio limit, uint32_t depth)
{
    uint32_t first_prefix = prefix_size(pair->later, limit), t = prefix_size(pair->earlier, limit);
    uint32_t u = pair->later.term_count, v = (first_prefix + 1 + u) / 2;
    if (first_prefix == u)
        return false; /* no suffix, so no pivot */
    uint32_t p =
        search(rijoin_pair_earlier_terms(pair), t + 1, pair->earlier.term_count, pair->terms[v - 1], depth);
    return p && count_common(pair, first_prefix, t) + (p - t) + 1 + (u - v) >= share_of(u, limit) / 2;
}

double rijoin_similarity(const struct rijoin_pair *pair)
{
    uint32_t common = count_common(pair, pair->later.term_count, pair->earlier.term_count);
    return (double)common / (pair->later.term_count + pair->earlier.term_count - common);
}
