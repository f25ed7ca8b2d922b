#include "common/hash.h"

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
