#include "cpf/block.h"

#include "common/base/numbers.h"
#include "cpf/bits.h"

#define PLAIN 255
#define MOST_LOW_BITS 18

static void encode_sparse(const uint8_t *block, uint64_t ones, struct buffer *stored)
{
    uint32_t low_bits = floor_log2((BLOCK_BITS - ones) / ones);
    size_t room = 1 + (ones * (low_bits + 1) + (BLOCK_BITS >> low_bits)) / 8 + 2 * sizeof(uint64_t);
    stored->size = 0;
    uint8_t *out = memset(buffer_reserve(stored, room), 0, room);
    out[0] = (uint8_t)low_bits;
    uint64_t written = 8, next = 0;
    for (size_t at = 0; at < BLOCK_BYTES; at += 8) {
        for (uint64_t word = bits_word(block + at); word; word &= word - 1) {
            uint64_t gap = at * 8 + (uint64_t)__builtin_ctzll(word) - next;
            uint64_t code = (gap & ((1u << low_bits) - 1)) << 1 | 1;
            next += gap + 1;
            written += gap >> low_bits;
            bits_put_word(out + written / 8, out[written / 8] | code << written % 8);
            written += low_bits + 1;
        }
    }
    stored->size = (written + 7) / 8;
}

void block_encode(const uint8_t *block, uint64_t ones, struct buffer *stored)
{
    size_t plain_size = BLOCK_BYTES;
    while (!block[plain_size - 1])
        plain_size--;
    /* With more than a third of the bits set, the sparse form would save little and cost time. */
    if (ones < BLOCK_BITS / 3) {
        encode_sparse(block, ones, stored);
        if (stored->size <= plain_size)
            return;
    }
    stored->size = 0;
    buffer_append_byte(stored, (char)PLAIN);
    buffer_append(stored, block, plain_size);
}

/* At least 57 bits from `position` on, with zeros past the end. */
static uint64_t peek(const uint8_t *bytes, size_t size, uint64_t position)
{
    size_t at = position / 8;
    if (at + 8 <= size)
        return bits_word(bytes + at) >> position % 8;
    uint64_t word = 0;
    for (size_t i = at; i < size; i++)
        word |= (uint64_t)bytes[i] << (i - at) * 8;
    return word >> position % 8;
}

static bool decode_sparse(const uint8_t *codes, size_t size, uint32_t low_bits, uint8_t *block)
{
    enum {
        /* The most zeros read in one step. The bits that peek() gives then still hold the rest of a code. */
        STRIDE = 32
    };
    for (uint64_t read = 0, next = 0; read < size * 8;) {
        uint64_t word = peek(codes, size, read);
        uint64_t zeros = (uint64_t)__builtin_ctzll(word | (uint64_t)1 << STRIDE);
        read += zeros;
        next += zeros << low_bits;
        if (zeros == STRIDE)
            continue;
        read += low_bits + 1;
        next += word >> (zeros + 1) & ((1u << low_bits) - 1);
        if (next >= BLOCK_BITS)
            return false;
        bits_set(block, next++);
    }
    return true;
}

bool block_decode(const uint8_t *stored, size_t size, uint8_t *block)
{
    if (!size || size > 1 + BLOCK_BYTES)
        return false;
    const uint8_t *body = stored + 1;
    size--;
    if (*stored != PLAIN)
        return *stored <= MOST_LOW_BITS && decode_sparse(body, size, *stored, block);
    size_t at = 0;
    for (; at + 8 <= size; at += 8)
        bits_put_word(block + at, bits_word(block + at) | bits_word(body + at));
    for (; at < size; at++)
        block[at] |= body[at];
    return true;
}
