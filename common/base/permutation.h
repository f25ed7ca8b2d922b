/* A shuffle that needs no memory: a keyed one-to-one map of [0, size) onto itself.
 *
 * A Feistel network permutes the numbers of the smallest even width in bits that holds `size`. A result
 * outside the range goes through again until it falls inside, which takes under four passes on average
 * (cycle walking: Black and Rogaway, "Ciphers with Arbitrary Finite Domains"). Not for secrets. */
#pragma once

#include "common/base/numbers.h"

#define PERMUTATION_ROUNDS 4

struct permutation {
    uint64_t key;
    uint32_t size;
};

/* `number` must be below the size. */
static inline uint32_t permutation_apply(struct permutation permutation, uint32_t number)
{
    uint32_t half = floor_log2((permutation.size - 1) | 1) / 2 + 1, mask = (1U << half) - 1;
    do {
        uint32_t left = number >> half, right = number & mask;
        for (uint64_t round = 0; round < PERMUTATION_ROUNDS; round++) {
            uint32_t mixed = left ^ ((uint32_t)mix_u64(permutation.key + (round << 32 | right)) & mask);
            left = right;
            right = mixed;
        }
        number = left << half | right;
    } while (number >= permutation.size);
    return number;
}
