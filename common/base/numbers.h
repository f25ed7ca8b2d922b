/* Small arithmetic shared by every module. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static inline uint32_t min_u32(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static inline uint32_t max_u32(uint32_t a, uint32_t b)
{
    return a > b ? a : b;
}

static inline size_t min_size(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t max_size(size_t a, size_t b)
{
    return a > b ? a : b;
}

/* `value` must not be 0. */
static inline uint32_t floor_log2(uint64_t value)
{
    return 63 - (uint32_t)__builtin_clzll(value);
}

/* Written out by hand: a portable build cannot assume the popcnt instruction, and without it
 * __builtin_popcountll is a call to a library function. */
static inline uint32_t count_bits(uint64_t bits)
{
    bits -= bits >> 1 & 0x5555555555555555;
    bits = (bits & 0x3333333333333333) + (bits >> 2 & 0x3333333333333333);
    return (uint32_t)(((bits + (bits >> 4)) & 0x0f0f0f0f0f0f0f0f) * 0x0101010101010101 >> 56);
}

/* Spreads every bit of `value` over the result, one to one (the SplitMix64 finaliser). */
static inline uint64_t mix_u64(uint64_t value)
{
    value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9;
    value = (value ^ value >> 27) * 0x94d049bb133111eb;
    return value ^ value >> 31;
}

/* Maps a hash evenly onto [0, range), by its high bits. */
static inline uint32_t scale_u32(uint32_t hash, uint32_t range)
{
    return (uint32_t)((uint64_t)hash * range >> 32);
}
