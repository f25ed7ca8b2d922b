/* A Bloom filter, as in Leão and Lanzillotti, "Utilizando filtro de Bloom para verificar vacinação em
 * duplicidade" (2021): a key sets k of m bits, and a key with any of its bits clear was never added.
 *
 * One 128-bit MurmurHash3 gives all k positions, as start + i * step scaled to m (Kirsch and Mitzenmacher's
 * double hashing). Files depend on these positions: they must never change. The caller owns the bits. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define BLOOM_MOST_HASHES 32

struct bloom_shape {
    uint64_t capacity; /* the number of keys that it was sized for */
    uint64_t bits;
    uint32_t hashes;
};

struct bloom_hash {
    uint64_t start, step;
};

/* With 0 `hashes`, these choose the number that gives the fewest false positives. */
struct bloom_shape bloom_shape_of_size(uint64_t capacity, double bits_per_item, uint32_t hashes);
struct bloom_shape bloom_shape_of_rate(uint64_t capacity, double false_positive_rate, uint32_t hashes);

/* The false-positive rate that theory gives after `keys` distinct keys: (1 - e^(-kn/m))^k. */
double bloom_rate_for_keys(struct bloom_shape shape, double keys);
/* The rate of a filter that has `ones` bits set, and the likeliest number of keys in it. */
double bloom_rate_for_ones(struct bloom_shape shape, uint64_t ones);
double bloom_keys_for_ones(struct bloom_shape shape, uint64_t ones);

struct bloom_hash bloom_hash_bytes(const void *bytes, size_t size);
/* Of its four bytes, lowest first. */
struct bloom_hash bloom_hash_number(uint32_t number);

/* Fills in a key's `shape.hashes` positions. */
void bloom_positions(struct bloom_shape shape, struct bloom_hash hash, uint64_t *positions);
/* The paper's Algorithms 1 and 2. Inserting returns how many bits it set that were clear. */
uint32_t bloom_insert(uint8_t *bits, const uint64_t *positions, uint32_t hashes);
bool bloom_has(const uint8_t *bits, const uint64_t *positions, uint32_t hashes);

/* The same for many keys, whose cache misses then overlap. */
void bloom_insert_many(uint8_t *bits, struct bloom_shape shape, const struct bloom_hash *keys, size_t count);
void bloom_has_many(const uint8_t *bits, struct bloom_shape shape, const struct bloom_hash *keys,
                    size_t count, bool *found);
