/* Which person, and which of their records, is on each line of the output. It is computed from the line's
 * number alone. */
#pragma once

#include "common/base/permutation.h"
#include "common/base/random.h"
#include "datasets/settings.h"

struct identity {
    uint32_t person;
    uint32_t copy; /* 0 is the original, and 1 is dup-0 */
};

struct line_order {
    struct permutation lines, people;
    uint32_t families[GENERATOR_MOST_DUPLICATES + 1]; /* how many people have each number of duplicates */
};

/* Fails if the originals are too few for the duplicates. */
int line_order_plan(struct line_order *line_order, const struct generator_settings *settings,
                    struct random *keys, struct error *error);
struct identity line_order_at(const struct line_order *line_order, uint32_t line);
