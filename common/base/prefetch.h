#pragma once

/* Starts fetching the cache line that holds this address, which need not be valid.
 *
 * It asks for the second-level cache, since processors drop most of a burst of requests for the first. GCC
 * takes a function that only prefetches for one that does nothing, and drops the calls to it; the empty
 * assembly is an effect that it must keep. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address, 0, 2);
    __asm__ volatile("");
}
