#include "bolts/cpf/screen.h"

#include <math.h>

#include "common/base/numbers.h"

static size_t bytes_of(struct bloom_shape shape)
{
    return shape.bits / 8 + 1;
}

void screen_open(struct screen *screen, struct bloom_shape first)
{
    array_push(&screen->filters,
               (struct screen_filter){.shape = first, .bits = region_zeroed(bytes_of(first))});
}

void screen_free(struct screen *screen)
{
    for (size_t i = 0; i < screen->filters.count; i++)
        region_free(screen->filters.items[i].bits, bytes_of(screen->filters.items[i].shape));
    array_free(&screen->filters);
}

/* The next filter has half the false positives, which takes one more hash and 1/ln 2 more bits for each key.
 */
static struct bloom_shape successor_of(struct bloom_shape shape)
{
    return bloom_shape_of_size(2 * shape.capacity, (double)shape.bits / (double)shape.capacity + M_LOG2E,
                               min_u32(shape.hashes + 1, BLOOM_MOST_HASHES));
}

bool screen_may_have(struct screen *screen, const char *key, size_t length)
{
    struct bloom_hash hash = bloom_hash_bytes(key, length);
    uint64_t positions[BLOOM_MOST_HASHES];
    for (size_t i = 0; i < screen->filters.count; i++) {
        const struct screen_filter *filter = &screen->filters.items[i];
        bloom_positions(filter->shape, hash, positions);
        if (bloom_has(filter->bits, positions, filter->shape.hashes))
            return true;
    }
    struct screen_filter *last = &screen->filters.items[screen->filters.count - 1];
    if (last->keys == last->shape.capacity) {
        screen_open(screen, successor_of(last->shape));
        last = &screen->filters.items[screen->filters.count - 1];
        bloom_positions(last->shape, hash, positions);
    }
    last->keys++;
    last->ones += bloom_insert(last->bits, positions, last->shape.hashes);
    return false;
}

double screen_false_positive_rate(const struct screen *screen)
{
    double all_refuse = 1;
    for (size_t i = 0; i < screen->filters.count; i++)
        all_refuse *= 1 - bloom_rate_for_ones(screen->filters.items[i].shape, screen->filters.items[i].ones);
    return 1 - all_refuse;
}
