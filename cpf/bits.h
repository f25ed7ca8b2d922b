/* Arrays of bits, kept in bytes so that they read the same on every architecture: bit n is bit n % 8, from
 * the lowest, of byte n / 8. */
#pragma once

#include <endian.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

static inline bool bits_get(const uint8_t *bits, uint64_t position)
{
    return bits[position / 8] >> position % 8 & 1;
}

static inline void bits_set(uint8_t *bits, uint64_t position)
{
    bits[position / 8] |= (uint8_t)(1u << position % 8);
}

/* The 64 bits that start at `bytes`. */
static inline uint64_t bits_word(const uint8_t *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return le64toh(word);
}

static inline void bits_put_word(uint8_t *bytes, uint64_t word)
{
    word = htole64(word);
    memcpy(bytes, &word, sizeof word);
}

/* How many are set. `size`, in bytes, is a multiple of 8. */
static inline uint64_t bits_count(const uint8_t *bits, size_t size)
{
    uint64_t ones = 0;
    for (size_t at = 0; at < size; at += 8)
        if (bits_word(bits + at))
            ones += (uint64_t)__builtin_popcountll(bits_word(bits + at));
    return ones;
}
