#pragma once

#include <stddef.h>
#include <stdint.h>

/* XXH3, 64 bits: the same on every machine and in every release. */
uint64_t hash_bytes(const void *bytes, size_t size);
