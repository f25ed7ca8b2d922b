#include "common/containers/hash.h"

#include <stdlib.h>

#include "common/base/memory.h"

/* Terms are a few bytes long, so the call into the shared library would cost as much as the hash.
 * The analyser gets the declarations alone: it loses its way in the library's code. */
#ifndef __clang_analyzer__
#define XXH_INLINE_ALL
#endif
#include <xxhash.h>

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

struct running_hash {
    XXH3_state_t *state;
};

struct running_hash *running_hash_new(void)
{
    struct running_hash *hash = memory_zeroed(1, sizeof *hash);
    hash->state = XXH3_createState();
    if (XXH3_64bits_reset(hash->state) != XXH_OK)
        abort();
    return hash;
}

void running_hash_add(struct running_hash *hash, const void *bytes, size_t size)
{
    XXH3_64bits_update(hash->state, bytes, size);
}

uint64_t running_hash_value(const struct running_hash *hash)
{
    return XXH3_64bits_digest(hash->state);
}

void running_hash_free(struct running_hash *hash)
{
    if (hash)
        XXH3_freeState(hash->state);
    free(hash);
}
