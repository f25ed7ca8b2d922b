#include "cpf/bloom.h"

#include <math.h>
#include <murmurhash.h>

#include "common/base/numbers.h"
#include "common/base/prefetch.h"
#include "cpf/bits.h"

/* Keys whose memory is fetched together: enough to hide its latency, few enough to stay in the first cache.
 */
#define GROUP 256

static uint32_t whole_hashes(double best)
{
    return (uint32_t)fmin(fmax(round(best), 1), BLOOM_MOST_HASHES);
}

struct bloom_shape bloom_shape_of_size(uint64_t capacity, double bits_per_item, uint32_t hashes)
{
    return (struct bloom_shape){
        .capacity = capacity,
        .bits = (uint64_t)fmin(ceil((double)capacity * bits_per_item), 0x1p63),
        .hashes = hashes ? hashes : whole_hashes(bits_per_item * M_LN2),
    };
}

struct bloom_shape bloom_shape_of_rate(uint64_t capacity, double false_positive_rate, uint32_t hashes)
{
    hashes = hashes ? hashes : whole_hashes(-log2(false_positive_rate));
    double bits_per_item = -(double)hashes / log1p(-pow(false_positive_rate, 1.0 / hashes));
    /* Rounded, so that the last digit of one machine's logarithm cannot give another size. */
    return bloom_shape_of_size(capacity, ceil(bits_per_item * 128) / 128, hashes);
}

double bloom_rate_for_keys(struct bloom_shape shape, double keys)
{
    return pow(-expm1(-keys * shape.hashes / (double)shape.bits), shape.hashes);
}

double bloom_rate_for_ones(struct bloom_shape shape, uint64_t ones)
{
    return pow((double)ones / (double)shape.bits, shape.hashes);
}

double bloom_keys_for_ones(struct bloom_shape shape, uint64_t ones)
{
    double clear = fmax((double)shape.bits - (double)ones, 0.5);
    return log((double)shape.bits / clear) * (double)shape.bits / shape.hashes;
}

struct bloom_hash bloom_hash_bytes(const void *bytes, size_t size)
{
    uint64_t halves[2];
    lmmh_x64_128(bytes, (unsigned)size, 0, halves);
    return (struct bloom_hash){halves[0], halves[1]};
}

struct bloom_hash bloom_hash_number(uint32_t number)
{
    number = htole32(number);
    return bloom_hash_bytes(&number, sizeof number);
}

static uint64_t position_of(struct bloom_shape shape, struct bloom_hash hash, uint32_t round)
{
    return (uint64_t)((unsigned __int128)(hash.start + round * hash.step) * shape.bits >> 64);
}

void bloom_positions(struct bloom_shape shape, struct bloom_hash hash, uint64_t *positions)
{
    for (uint32_t round = 0; round < shape.hashes; round++)
        positions[round] = position_of(shape, hash, round);
}

uint32_t bloom_insert(uint8_t *bits, const uint64_t *positions, uint32_t hashes)
{
    uint32_t newly_set = 0;
    for (uint32_t i = 0; i < hashes; i++) {
        newly_set += !bits_get(bits, positions[i]);
        bits_set(bits, positions[i]);
    }
    return newly_set;
}

bool bloom_has(const uint8_t *bits, const uint64_t *positions, uint32_t hashes)
{
    for (uint32_t i = 0; i < hashes; i++)
        if (!bits_get(bits, positions[i]))
            return false;
    return true;
}

void bloom_insert_many(uint8_t *bits, struct bloom_shape shape, const struct bloom_hash *keys, size_t count)
{
    uint64_t positions[GROUP];
    for (size_t first = 0; first < count; first += GROUP) {
        size_t size = min_size(GROUP, count - first);
        for (uint32_t round = 0; round < shape.hashes; round++) {
            for (size_t i = 0; i < size; i++) {
                positions[i] = position_of(shape, keys[first + i], round);
                prefetch(bits + positions[i] / 8);
            }
            for (size_t i = 0; i < size; i++)
                bits_set(bits, positions[i]);
        }
    }
}

/* Each round tests one bit of every key that has passed so far, with no branch on the outcome. An absent key
 * thus costs two cache misses on average, as it would alone, but nothing waits for them one by one. */
static void check_group(const uint8_t *bits, struct bloom_shape shape, const struct bloom_hash *keys,
                        size_t count, bool *found)
{
    uint64_t positions[GROUP];
    uint16_t passing[GROUP] = {0};
    for (size_t i = 0; i < count; i++) {
        passing[i] = (uint16_t)i;
        found[i] = false;
    }
    for (uint32_t round = 0; round < shape.hashes; round++) {
        for (size_t i = 0; i < count; i++) {
            positions[i] = position_of(shape, keys[passing[i]], round);
            prefetch(bits + positions[i] / 8);
        }
        size_t kept = 0;
        for (size_t i = 0; i < count; i++) {
            passing[kept] = passing[i];
            kept += bits_get(bits, positions[i]);
        }
        count = kept;
    }
    for (size_t i = 0; i < count; i++)
        found[passing[i]] = true;
}

void bloom_has_many(const uint8_t *bits, struct bloom_shape shape, const struct bloom_hash *keys,
                    size_t count, bool *found)
{
    for (size_t first = 0; first < count; first += GROUP)
        check_group(bits, shape, keys + first, min_size(GROUP, count - first), found + first);
}
