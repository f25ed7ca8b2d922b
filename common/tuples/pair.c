#include "common/tuples/pair.h"

#include "common/containers/array.h"

struct pair *pair_append(struct buffer *pairs, struct pair_side earlier, struct pair_side later)
{
    struct pair header = {earlier, later};
    return memcpy(buffer_extend(pairs, pair_bytes(&header)), &header, sizeof header);
}

void batch_keep_pairs(const struct batch *input, struct batch *output, pair_test *test,
                      struct ratio threshold)
{
    /* Pairs that pass one after the other are copied together. */
    const struct buffer *pairs = &input->parts[PART_PAIRS];
    const char *passed = pairs->bytes;
    size_t size = 0;
    for (const struct pair *pair = NULL; (pair = pair_next(pairs, pair));) {
        if (test(pair, threshold)) {
            size += pair_bytes(pair);
            continue;
        }
        buffer_append(&output->parts[PART_PAIRS], passed, size);
        passed = (const char *)pair + pair_bytes(pair);
        size = 0;
    }
    buffer_append(&output->parts[PART_PAIRS], passed, size);
}

typedef term_key four_keys __attribute__((vector_size(4 * sizeof(term_key))));

/* A merge of ascending keys. Each step of a merge waits on the one before, so while it can it takes four keys
 * of each side at a step, and compares them all with each other. */
static uint32_t count_shared(const term_key *x, size_t x_count, const term_key *y, size_t y_count)
{
    size_t i = 0, j = 0;
    four_keys found = {0};
    while (i + 4 <= x_count && j + 4 <= y_count) {
        four_keys own;
        memcpy(&own, x + i, sizeof own);
        found -= (four_keys)((own == y[j]) | (own == y[j + 1]) | (own == y[j + 2]) |
                             (own == y[j + 3])); /* true is -1 */
        term_key a = x[i + 3], b = y[j + 3];
        i += 4 * (size_t)(a <= b);
        j += 4 * (size_t)(b <= a);
    }
    uint32_t shared = found[0] + found[1] + found[2] + found[3];
    while (i < x_count && j < y_count) {
        term_key a = x[i], b = y[j];
        shared += a == b;
        i += a <= b;
        j += b <= a;
    }
    return shared;
}

void pair_verify(const struct pair *pair, struct ratio threshold, struct buffer *matches)
{
    uint32_t x_count = pair->earlier.term_count, y_count = pair->later.term_count;
    uint32_t overlap = count_shared(pair->keys, x_count, pair_later_keys(pair), y_count);
    uint32_t either = x_count + y_count - overlap;
    if (!overlap || !ratio_at_least(overlap, either, threshold))
        return;
    struct match match = match_of_join(pair->earlier.record, pair->later.record, (double)overlap / either);
    buffer_append(matches, &match, sizeof match);
}

static int compare_places(uint32_t a_later, uint32_t a_earlier, uint32_t b_later, uint32_t b_earlier)
{
    uint64_t a = pair_key(a_earlier, a_later), b = pair_key(b_earlier, b_later);
    return (a > b) - (a < b);
}

static int compare_pairs(const void *a, const void *b)
{
    const struct pair *x = *(const struct pair *const *)a, *y = *(const struct pair *const *)b;
    return compare_places(x->later.record, x->earlier.record, y->later.record, y->earlier.record);
}

static int compare_matches(const void *a, const void *b)
{
    const struct match *x = a, *y = b;
    return compare_places(x->later, x->earlier, y->later, y->earlier);
}

void pairs_sort(struct buffer *pairs)
{
    ARRAY(const struct pair *) order = {0};
    for (const struct pair *pair = NULL; (pair = pair_next(pairs, pair));)
        array_push(&order, pair);
    array_sort(&order, compare_pairs);
    struct buffer sorted = {0};
    for (size_t i = 0; i < order.count; i++)
        buffer_append(&sorted, order.items[i], pair_bytes(order.items[i]));
    array_free(&order);
    buffer_free(pairs);
    *pairs = sorted;
}

void matches_sort(struct buffer *matches)
{
    if (matches->size)
        qsort(matches->bytes, matches->size / sizeof(struct match), sizeof(struct match), compare_matches);
}
