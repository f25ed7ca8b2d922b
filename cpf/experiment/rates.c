#include "cpf/experiment/rates.h"

#include <endian.h>
#include <math.h>
#include <stdlib.h>
#include <xxhash.h>

#include "common/base/memory.h"
#include "common/base/permutation.h"
#include "cpf/number.h"

static struct bloom_hash hash_with(enum experiment_hash hash, uint32_t base)
{
    if (hash == EXPERIMENT_MURMUR3)
        return bloom_hash_number(base);
    base = htole32(base);
    XXH128_hash_t halves = XXH3_128bits(&base, sizeof base);
    return (struct bloom_hash){halves.low64, halves.high64};
}

/* The first `count` keys go in, and the next `count` are looked up. */
static double measure(struct bloom_shape shape, const struct bloom_hash *keys, size_t count)
{
    uint8_t *bits = memory_zeroed(shape.bits / 8 + 1, 1);
    bool *found = memory_zeroed(count, sizeof *found);
    bloom_insert_many(bits, shape, keys, count);
    bloom_has_many(bits, shape, keys + count, count, found);
    size_t false_positives = 0;
    for (size_t i = 0; i < count; i++)
        false_positives += found[i];
    free(bits);
    free(found);
    return (double)false_positives / (double)count;
}

struct experiment_table experiment_run(struct experiment experiment)
{
    struct permutation random_cpfs = {mix_u64(experiment.seed), CPF_BASES};
    struct bloom_hash *keys = memory_zeroed(experiment.stored, 2 * sizeof *keys);
    for (uint32_t i = 0; i < 2 * experiment.stored; i++)
        keys[i] = hash_with(experiment.hash, permutation_apply(random_cpfs, i));
    struct experiment_table table;
    double squares = 0;
    for (uint32_t cell = 0; cell < EXPERIMENT_CELLS; cell++) {
        uint32_t hashes = cell / EXPERIMENT_BITS + 1, bits_per_item = cell % EXPERIMENT_BITS + 1;
        struct bloom_shape shape = bloom_shape_of_size(experiment.population, bits_per_item, hashes);
        table.measured[cell] = measure(shape, keys, experiment.stored);
        table.theory[cell] = bloom_rate_for_keys(shape, experiment.stored);
        double rate = table.theory[cell];
        squares += pow(table.measured[cell] - rate, 2) / (rate * (1 - rate) / experiment.stored);
    }
    table.distance = sqrt(squares / EXPERIMENT_CELLS);
    free(keys);
    return table;
}
