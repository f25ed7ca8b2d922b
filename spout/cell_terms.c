#include "spout/cell_terms.h"

#include "common/base/numbers.h"
#include "common/text/terms.h"
#include "common/tuples/record.h"

struct sink {
    struct buffer *out;
    uint32_t qualifier; /* or 0 */
};

static void put_term(struct sink sink, const char *start, const char *end)
{
    if (sink.qualifier) {
        buffer_append_number(sink.out, sink.qualifier);
        buffer_append_byte(sink.out, ':');
    }
    buffer_append(sink.out, start, (size_t)(end - start));
    buffer_append_byte(sink.out, ' ');
}

static const char *next_character(const char *at)
{
    while ((*++at & 0xc0) == 0x80)
        ;
    return at;
}

static void put_qgrams(struct sink sink, char *text, uint64_t q)
{
    for (char *space = text; (space = strchr(space, ' '));)
        *space = '_';
    const char *start = text, *end = text;
    for (uint64_t i = 0; i < q && *end; i++)
        end = next_character(end);
    for (put_term(sink, start, end); *end; put_term(sink, start, end)) {
        start = next_character(start);
        end = next_character(end);
    }
}

static void put_words(struct sink sink, const char *text)
{
    for (const char *space; (space = strchr(text, ' ')); text = space + 1)
        put_term(sink, text, space);
}

static void append_with_spaces(struct buffer *out, const struct spout_settings *settings, uint32_t field,
                               const char *cell, struct buffer *scratch)
{
    if (settings->terms == TERMS_WORDS && !settings->qualify_terms) {
        terms_append(out, cell, strlen(cell));
        return;
    }
    struct sink sink = {out, settings->qualify_terms ? field + 1 : 0};
    scratch->size = 0;
    buffer_append_byte(scratch, ' ');
    terms_append(scratch, cell, strlen(cell));
    if (settings->terms == TERMS_WORDS)
        put_words(sink, buffer_text(scratch) + 1);
    else if (scratch->size > 1)
        put_qgrams(sink, buffer_text(scratch), settings->q);
}

void cell_terms_append(struct buffer *out, const struct spout_settings *settings, uint32_t field,
                       const char *cell, struct buffer *scratch)
{
    size_t start = out->size;
    append_with_spaces(out, settings, field, cell, scratch);
    if (out->size > start)
        out->bytes[out->size - 1] = TERMS_CELL_END;
}

typedef unsigned char byte_vector __attribute__((vector_size(CELL_TERMS_OVERREAD)));

static inline byte_vector load_bytes(const char *text)
{
    byte_vector bytes;
    memcpy(&bytes, text, sizeof bytes);
    return bytes;
}

/* Each byte is all ones or all zeros. */
static inline byte_vector is_letter_or_digit(byte_vector bytes)
{
    return (byte_vector)((bytes | 0x20) - 'a' < 26) | (byte_vector)(bytes - '0' < 10);
}

/* Most cells are ASCII words with one byte between each two, so their terms have the cell's own layout and
 * can be written 16 bytes at a time. For any other cell it appends nothing and returns false. A NUL comes
 * before the cell and after it. */
static bool append_plain_words(struct buffer *out, const char *cell, size_t length)
{
    const byte_vector lanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    char *room = buffer_reserve(out, length + sizeof lanes);
    for (size_t at = 0; at <= length; at += sizeof lanes) {
        byte_vector bytes = load_bytes(cell + at), in_term = is_letter_or_digit(bytes);
        byte_vector faults = ~(in_term | is_letter_or_digit(load_bytes(cell + at - 1))) | (bytes & 0x80);
        faults &= (byte_vector)(lanes <= (unsigned char)min_size(length - at, sizeof lanes));
        uint64_t halves[2];
        memcpy(halves, &faults, sizeof halves);
        if (halves[0] | halves[1])
            return false;
        byte_vector folded = (bytes & in_term) | 0x20; /* lower case, or a space */
        memcpy(room + at, &folded, sizeof folded);
    }
    room[length] = TERMS_CELL_END;
    out->size += length + 1;
    return true;
}

/* `text` is not empty. */
static inline uint64_t start_bit(const char *text)
{
    return (uint64_t)1 << (((unsigned char)text[0] | (uint32_t)(unsigned char)text[1] << 8) * 0x9e3779b1U >>
                           26);
}

void cell_terms_append_record(struct buffer *out, const struct spout_settings *settings,
                              const struct schema *schema, const char *packed, const size_t *starts,
                              struct buffer *scratch)
{
    bool has_plain_words = settings->terms == TERMS_WORDS && !settings->qualify_terms;
    /* A Bloom filter of the first two bytes of the words for a missing value, which rules out most cells. */
    uint64_t may_be_missing = 0;
    for (size_t i = 0; i < schema->missing.count; i++)
        may_be_missing |= *schema->missing.items[i] ? start_bit(schema->missing.items[i]) : 0;
    for (size_t i = 0; i < schema->evidence.count; i++) {
        uint32_t field = schema->evidence.items[i];
        const char *cell = packed + starts[field];
        size_t length = starts[field + 1] - starts[field] - 1;
        if (!length || (may_be_missing & start_bit(cell) && schema_is_missing(schema, cell)))
            continue;
        if (!has_plain_words || !append_plain_words(out, cell, length))
            cell_terms_append(out, settings, field, cell, scratch);
    }
}
