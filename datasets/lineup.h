/* Who stands on each line of the output, worked out from the line's number alone. */
#pragma once

#include "common/base/permutation.h"
#include "common/base/random.h"
#include "datasets/settings.h"

struct identity {
    uint32_t person;
    uint32_t copy; /* 0 is the original, and 1 is dup-0 */
};

struct lineup {
    struct permutation lines, people;
    uint32_t families[GENERATOR_MOST_DUPLICATES + 1]; /* how many people have each number of duplicates */
};

/* Fails if the originals are too few for the duplicates. */
int lineup_plan(struct lineup *lineup, const struct generator_settings *settings, struct random *keys,
                struct error *error);
struct identity lineup_at(const struct lineup *lineup, uint32_t line);
