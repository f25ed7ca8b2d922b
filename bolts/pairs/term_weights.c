#include "bolts/pairs/term_weights.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "common/base/numbers.h"

/* As many low halves as one vector holds. */
#define LANES 32

void term_weights_clear(struct term_weights *weights)
{
    for (size_t i = 0; i < weights->terms.count; i++)
        weights->by_low[(uint16_t)weights->terms.items[i].low] = 0;
    weights->terms.count = 0;
}

void term_weights_free(struct term_weights *weights)
{
    array_free(&weights->terms);
}

uint32_t term_weights_shared_portably(const struct term_weights *weights, const uint16_t *lows,
                                      uint32_t count)
{
    uint32_t shared = 0;
    for (uint32_t i = 0; i < count; i++)
        shared += weights->by_low[lows[i]];
    return shared;
}

#ifdef __x86_64__
/* Compares each weighed term with all the other record's at once. Unlike the portable loop, it runs as often
 * for one record as for the next, so its end is predicted, and it reads no table that could miss the cache.
 */
__attribute__((target("avx512bw,avx512vl"))) static uint32_t
shared_with_avx512(const struct term_weights *weights, const uint16_t *lows, uint32_t count)
{
    /* A load waits for the cache lines of its unused lanes too. So it takes two short ones, of which the
     * second ends with the last term, and leaves out the lanes where they overlap. */
    uint32_t first = min_u32(count, LANES / 2), rest = count - first;
    __mmask16 low = (__mmask16)((1U << first) - 1), high = (__mmask16)(0xffff0000U >> rest);
    __m512i others = _mm512_inserti64x4(_mm512_castsi256_si512(_mm256_maskz_loadu_epi16(low, lows)),
                                        _mm256_maskz_loadu_epi16(high, lows + rest), 1);
    __mmask32 filled = (__mmask32)high << LANES / 2 | low;
    __m512i found = _mm512_setzero_si512();
    for (const struct weighed_term *term = weights->terms.items, *end = term + weights->terms.count;
         term < end; term++)
        found =
            _mm512_mask_mov_epi16(found, _mm512_cmpeq_epi16_mask(others, _mm512_set1_epi32((int)term->low)),
                                  _mm512_set1_epi32((int)term->weight));
    return (uint32_t)_mm512_reduce_add_epi64(
        _mm512_sad_epu8(_mm512_maskz_mov_epi16(filled, found), _mm512_setzero_si512()));
}
#endif

uint32_t term_weights_shared(const struct term_weights *weights, const uint16_t *lows, uint32_t count)
{
#ifdef __x86_64__
    if (count <= LANES && weights->terms.count && weights->terms.count <= LANES &&
        __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl"))
        return shared_with_avx512(weights, lows, count);
#endif
    return term_weights_shared_portably(weights, lows, count);
}
