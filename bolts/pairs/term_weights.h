/* The weights of one record's terms, for adding up those that another record shares.
 *
 * Terms go by the low halves of their ids. Where two ids have the same low half, the other record gets a
 * weight that it has not earned, which at worst costs a comparison. A zeroed struct has no terms. */
#pragma once

#include "common/containers/array.h"

struct weighed_term {
    uint32_t low, weight; /* each twice over, in both 16-bit halves, as vector code wants them */
};

struct term_weights {
    ARRAY(struct weighed_term) terms;
    uint8_t by_low[1 << 16];
};

/* The first weight that a low half gets is the one that it keeps. A weight of 0 is none. */
static inline void term_weights_add(struct term_weights *weights, uint32_t id, uint8_t weight)
{
    uint16_t low = (uint16_t)id;
    uint8_t held = weights->by_low[low];
    *array_reserve(&weights->terms, 1) = (struct weighed_term){low * 0x10001U, weight * 0x10001U};
    weights->terms.count += (held == 0) & (weight > 0);
    weights->by_low[low] = held ? held : weight;
}

void term_weights_clear(struct term_weights *weights);
void term_weights_free(struct term_weights *weights);

/* Both give the summed weight of those of the low halves that have one. The first uses vector instructions
 * where the processor has them and they pay, and the second never. */
uint32_t term_weights_shared(const struct term_weights *weights, const uint16_t *lows, uint32_t count);
uint32_t term_weights_shared_portably(const struct term_weights *weights, const uint16_t *lows,
                                      uint32_t count);
