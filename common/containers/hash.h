#pragma once

#include <stddef.h>
#include <stdint.h>

/* XXH3, 64 bits: the same on every machine and in every release. */
uint64_t hash_bytes(const void *bytes, size_t size);

/* The same hash, of bytes that come a few at a time. */
struct running_hash;
struct running_hash *running_hash_new(void);
void running_hash_add(struct running_hash *hash, const void *bytes, size_t size);
uint64_t running_hash_value(const struct running_hash *hash);
void running_hash_free(struct running_hash *hash);
