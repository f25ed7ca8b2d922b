#pragma once

/* Starts fetching the cache line that holds this address, which need not be valid.
 *
 * It fetches into the second-level cache, because processors drop most of a burst of requests for the first
 * level. The empty assembly statement is there for GCC, which otherwise concludes that a function that only
 * prefetches has no effect, and removes the calls to it. */
static inline void prefetch(const void *address)
{
    __builtin_prefetch(address, 0, 2);
    __asm__ volatile("");
}
