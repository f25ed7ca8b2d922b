/* The bitmap filter of Sandes, Teodoro and Melo. Each term flips one bit of its record's signature. A shared
 * term flips the same bit in both, so the signatures differ in at most as many bits as the records do in
 * terms: overlap <= (|x| + |y| - popcount(sx ^ sy)) / 2.
 *
 * 16 of the 256 bits hold the record's size, so that testing a record costs one cache line. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "common/base/ratio.h"

struct signature {
    uint64_t words[4]; /* the size is in the top of the last */
};

struct signature signature_of(const uint32_t *term_ids, uint32_t count);

static inline uint32_t signature_size(const struct signature *signature)
{
    return (uint32_t)(signature->words[3] >> 48);
}

/* Moves to the front the members whose signatures allow a match with that at `own`, which is the last, and
 * returns how many. It reads MEMBERS_AHEAD members past the last: see member_queue.h. */
size_t signatures_sift(const struct signature *signatures, uint32_t own, struct ratio threshold,
                       uint32_t *members, size_t count);

/* Long records fill a signature, and a low threshold asks little of it. The members that it lets through then
 * meet a second bound: how many of their terms fall on the new record's in a much wider table. */
struct footprint {
    uint8_t marks[1 << 13];
};

/* Sets or clears the marks of a record's terms, given the low halves of their ids. */
void footprint_mark(struct footprint *footprint, const uint16_t *term_ids, uint32_t count, bool on);

/* At least as many as the terms shared with the marked record. */
uint32_t footprint_overlap(const struct footprint *footprint, const uint16_t *term_ids, uint32_t count);
