/* Seeded random numbers (SplitMix64), the same on every machine. Not for secrets. */
#pragma once

#include "common/base/numbers.h"

struct random {
    uint64_t state; /* any value; set it to the seed */
};

static inline uint64_t random_next(struct random *random)
{
    return mix_u64(random->state += 0x9e3779b97f4a7c15);
}

/* In [0, limit). */
static inline uint32_t random_below(struct random *random, uint32_t limit)
{
    return (uint32_t)((unsigned __int128)random_next(random) * limit >> 64);
}
