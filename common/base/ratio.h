/* Thresholds, and what follows from them for Jaccard similarity. All in integers: in doubles,
 * t = 0.8 and sizes that sum to 63 would ask for an overlap of 29 where 28 is right. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/containers/buffer.h"

/* In (0, 1], in lowest terms, and neither part above 10^12. Sizes stay under 2^17, so products fit. */
struct ratio {
    uint64_t numerator, denominator;
};

/* Reads "0.8", ".8", "1" or "2/3". False if it is none of those, or outside (0, 1]. */
bool ratio_parse(const char *text, struct ratio *ratio);

/* Appends it as a decimal if that is exact, and otherwise as a fraction. */
void ratio_format(struct ratio ratio, struct buffer *out);

static inline double ratio_value(struct ratio ratio)
{
    return (double)ratio.numerator / (double)ratio.denominator;
}

/* part / whole >= threshold */
static inline bool ratio_at_least(uint32_t part, uint32_t whole, struct ratio threshold)
{
    return part * threshold.denominator >= whole * threshold.numerator;
}

/* The fewest terms that sets of these sizes must share: ceil(t (x + y) / (1 + t)). */
static inline uint32_t jaccard_overlap_needed(struct ratio threshold, uint32_t x, uint32_t y)
{
    uint64_t divisor = threshold.numerator + threshold.denominator;
    return (uint32_t)((threshold.numerator * (x + y) + divisor - 1) / divisor);
}

/* The smallest set that can match one of `size` terms: ceil(t size). */
static inline uint32_t jaccard_smallest_partner(struct ratio threshold, uint32_t size)
{
    return (uint32_t)((threshold.numerator * size + threshold.denominator - 1) / threshold.denominator);
}
