/* A block: 2^18 bits of a CPF file, stored in one of two forms, and never longer than the first.
 *
 *   plain    the byte 255, then the block's bytes without the zero bytes at their end
 *   sparse   a byte k, then for each set bit the number g of clear bits before it, in Rice's code: g >> k
 *            zeros, a one, and the low k bits of g. Bits fill each byte from its lowest; zeros pad the last.
 *
 * The sparse form comes within a few percent of the entropy of scattered bits. It is what makes a day's
 * delta small, and an exact set of 200 million CPFs smaller than its 125 MB bitmap. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/containers/buffer.h"

#define BLOCK_BYTES ((size_t)1 << 15)
#define BLOCK_BITS (BLOCK_BYTES * 8)

/* Replaces `stored`. `ones`, the number of set bits in the block, is not 0. */
void block_encode(const uint8_t *block, uint64_t ones, struct buffer *stored);

/* Sets the stored bits in `block`, and leaves the others. False if the bytes are not a block. */
bool block_decode(const uint8_t *stored, size_t size, uint8_t *block);
