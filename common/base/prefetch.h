#pragma once

/* Starts fetching the cache line that holds this address, which need not be valid.
 *
 * GCC takes a function that only prefetches for one that does nothing, and drops the calls to it. The empty
 * assembly is an effect that it must keep. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address);
    __asm__ volatile("");
}
