#include "matching/model/bigrams.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include "common/base/numbers.h"

#define AFTER_LAST 1 /* the letter that closes a cell; 0 opens it */
#define LETTER_FACTOR 31
#define HASH_FACTOR 0x9e3779b1u
#define HASH_SHIFT 26

uint64_t bigrams_of_cell(struct cell cell)
{
    uint64_t bits = 0;
    uint32_t before = 0;
    for (uint32_t i = 0; i <= cell.length && cell.length; i++) {
        uint32_t letter = i < cell.length ? (unsigned char)cell.text[i] : AFTER_LAST;
        bits |= (uint64_t)1 << ((before * LETTER_FACTOR + letter) * HASH_FACTOR >> HASH_SHIFT);
        before = letter;
    }
    return bits;
}

#ifdef __x86_64__
#define WITH_AVX2 __attribute__((target("avx2")))

/* Takes the low eight bytes of each. A lane that is `unused` gets a shift too large to leave any bit. */
WITH_AVX2 static inline __m256i bits_of_eight(__m128i before, __m128i letters, __m128i unused)
{
    __m256i sums =
        _mm256_add_epi32(_mm256_madd_epi16(_mm256_cvtepu8_epi32(before), _mm256_set1_epi32(LETTER_FACTOR)),
                         _mm256_cvtepu8_epi32(letters));
    __m256i shifts =
        _mm256_srli_epi32(_mm256_mullo_epi32(sums, _mm256_set1_epi32((int)HASH_FACTOR)), HASH_SHIFT);
    shifts = _mm256_or_si256(shifts, _mm256_cvtepu8_epi32(unused));
    __m256i one = _mm256_set1_epi64x(1);
    return _mm256_or_si256(_mm256_sllv_epi64(one, _mm256_and_si256(shifts, _mm256_set1_epi64x(UINT32_MAX))),
                           _mm256_sllv_epi64(one, _mm256_srli_epi64(shifts, 32)));
}

/* Sixteen letters at a time, so that the length of a usual cell decides no branch. */
WITH_AVX2 static inline uint64_t vector_bigrams(struct cell cell)
{
    const __m128i places = _mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m256i bits = _mm256_setzero_si256();
    __m128i letters = _mm_setzero_si128();
    for (uint32_t at = 0; at <= cell.length; at += 16) {
        __m128i left = _mm_set1_epi8((char)min_u32(cell.length - at, 16)), earlier = letters;
        letters = _mm_blendv_epi8(_mm_loadu_si128((const void *)(cell.text + at)), _mm_set1_epi8(AFTER_LAST),
                                  _mm_cmpeq_epi8(places, left));
        __m128i before = _mm_alignr_epi8(letters, earlier, 15), unused = _mm_cmpgt_epi8(places, left);
        bits = _mm256_or_si256(bits, bits_of_eight(before, letters, unused));
        bits = _mm256_or_si256(bits, bits_of_eight(_mm_srli_si128(before, 8), _mm_srli_si128(letters, 8),
                                                   _mm_srli_si128(unused, 8)));
    }
    __m128i half = _mm_or_si128(_mm256_castsi256_si128(bits), _mm256_extracti128_si256(bits, 1));
    uint64_t all = (uint64_t)(_mm_cvtsi128_si64(half) | _mm_extract_epi64(half, 1));
    return all & -(uint64_t)(cell.length > 0);
}

WITH_AVX2 static void vector_bigrams_of_cells(const struct cell *cells, uint32_t count, uint64_t *bigrams)
{
    for (uint32_t i = 0; i < count; i++)
        bigrams[i] = vector_bigrams(cells[i]);
}
#endif

void bigrams_of_cells(const struct cell *cells, uint32_t count, uint64_t *bigrams)
{
#ifdef __x86_64__
    if (__builtin_cpu_supports("avx2")) {
        vector_bigrams_of_cells(cells, count, bigrams);
        return;
    }
#endif
    for (uint32_t i = 0; i < count; i++)
        bigrams[i] = bigrams_of_cell(cells[i]);
}
