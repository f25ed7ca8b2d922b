#include "common/tuples/filters.h"

#include <stdlib.h>

#include "common/base/numbers.h"

/* How many times the suffix filter halves the records: the paper's MAXDEPTH. */
#define SUFFIX_DEPTH 2

bool filter_length(const struct pair *pair, struct ratio threshold)
{
    uint32_t shorter = min_u32(pair->earlier.term_count, pair->later.term_count);
    uint32_t longer = max_u32(pair->earlier.term_count, pair->later.term_count);
    return ratio_at_least(shorter, longer, threshold);
}

bool filter_prefix(const struct pair *pair, struct ratio threshold)
{
    struct span x = {pair->keys, pair->earlier.term_count},
                y = {pair_later_keys(pair), pair->later.term_count};
    uint32_t x_prefix = x.count - jaccard_smallest_partner(threshold, x.count) + 1;
    uint32_t y_prefix = y.count - jaccard_smallest_partner(threshold, y.count) + 1;
    uint32_t needed = jaccard_overlap_needed(threshold, x.count, y.count), overlap = 0, i = 0, j = 0;
    while (i < x_prefix && j < y_prefix && overlap < needed) {
        term_key a = x.keys[i], b = y.keys[j];
        overlap += a == b;
        i += a <= b;
        j += b <= a;
    }
    return overlap && overlap + min_u32(x.count - i, y.count - j) >= needed;
}

static struct span span_from(struct span span, uint32_t start)
{
    return (struct span){span.keys + start, span.count - start};
}

static int size_gap(struct span x, struct span y)
{
    return abs((int)x.count - (int)y.count);
}

/* The paper searches only a window around the middle. That window can run off the array, and clamping it
 * loses true pairs; a search of the whole span costs a step or two more and needs no such care. */
static uint32_t keys_below(struct span span, term_key key)
{
    uint32_t low = 0, high = span.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (span.keys[middle] < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* A lower bound on the number of terms in one span but not the other. Splitting both at a term of y leaves
 * halves that can only match each other. It stops refining once the bound passes `allowed`. */
static int least_difference(struct span x, struct span y, int allowed, int depth)
{
    if (!depth || !x.count || !y.count)
        return size_gap(x, y);
    term_key pivot = y.keys[y.count / 2];
    struct span x_left = {x.keys, keys_below(x, pivot)}, y_left = {y.keys, y.count / 2};
    bool shared = x_left.count < x.count && x.keys[x_left.count] == pivot;
    struct span x_right = span_from(x, x_left.count + shared), y_right = span_from(y, y_left.count + 1);

    int left = size_gap(x_left, y_left), right = size_gap(x_right, y_right), middle = !shared;
    if (left + middle + right <= allowed)
        left = least_difference(x_left, y_left, allowed - middle - right, depth - 1);
    if (left + middle + right <= allowed)
        right = least_difference(x_right, y_right, allowed - middle - left, depth - 1);
    return left + middle + right;
}

bool filter_spans(struct span x, struct span y, uint32_t shared)
{
    int allowed = (int)(x.count + y.count) - 2 * (int)shared;
    return least_difference(x, y, allowed, SUFFIX_DEPTH) <= allowed;
}

bool filter_suffix(const struct pair *pair, struct ratio threshold)
{
    struct span x = {pair->keys, pair->earlier.term_count},
                y = {pair_later_keys(pair), pair->later.term_count};
    uint32_t i = 0, j = 0;
    while (i < x.count && j < y.count && x.keys[i] != y.keys[j])
        x.keys[i] < y.keys[j] ? i++ : j++;
    if (i == x.count || j == y.count)
        return false;
    return filter_spans(span_from(x, i + 1), span_from(y, j + 1),
                        jaccard_overlap_needed(threshold, x.count, y.count) - 1);
}
