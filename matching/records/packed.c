#include "matching/records/packed.h"

#include <assert.h>

static_assert(CELL_MOST_BYTES < PACKED_BAG, "a cell's length must not be taken for the mark of a bag");

#define FEW_SLOTS 512

static void append_number(struct buffer *out, uint32_t number)
{
    buffer_append(out, &number, sizeof number);
}

static void append_bag(struct buffer *out, struct cell cell)
{
    uint32_t count = cell_count_words(cell), slot_count = 4u << floor_log2(count);
    uint32_t few[FEW_SLOTS], *seen = slot_count > FEW_SLOTS ? memory_zeroed(slot_count, sizeof *seen)
                                                            : memset(few, 0, slot_count * sizeof *few);
    append_number(out, cell.length);
    buffer_append(out, cell.text, cell.length);
    append_number(out, count);
    while (count--) {
        struct cell word = cell_take_word(&cell);
        uint32_t tag = ((uint32_t)cell_hash(word) & ~WORD_TAG_MOST_LENGTH) |
                       min_u32(word.length, WORD_TAG_MOST_LENGTH),
                 slot = scale_u32(tag, slot_count);
        while (seen[slot] && seen[slot] != tag)
            slot = (slot + 1) & (slot_count - 1);
        append_number(out, seen[slot] ? 0 : tag);
        seen[slot] = tag;
    }
    if (seen != few)
        free(seen);
}

void packed_append(struct buffer *out, const struct facts *facts, const struct cell *cells)
{
    size_t lengths = out->size;
    (void)buffer_extend(out, facts_count(facts));
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        bool is_bag = cells[fact].length && fact_has(facts, fact, FACT_BAG);
        out->bytes[lengths + fact] = (char)(is_bag ? PACKED_BAG : cells[fact].length);
        if (is_bag)
            append_bag(out, cells[fact]);
        else
            buffer_append(out, cells[fact].text, cells[fact].length);
    }
    (void)buffer_reserve(out, PACKED_SLACK);
}

/* Where the text of a fact begins; or, for the fact after the last, where the record ends. */
static const char *start_of(packed_record record, uint32_t fact_count, uint32_t fact)
{
    const char *text = (const char *)record + fact_count;
    for (uint32_t before = 0; before < fact; before++)
        packed_take_cell(&text, record[before]);
    return text;
}

struct cell packed_cell(packed_record record, uint32_t fact_count, uint32_t fact)
{
    const char *text = start_of(record, fact_count, fact);
    return packed_take_cell(&text, record[fact]);
}

size_t packed_size(packed_record record, uint32_t fact_count)
{
    return (size_t)(start_of(record, fact_count, fact_count) - (const char *)record);
}

bool packed_are_copies(packed_record a, packed_record b, uint32_t fact_count)
{
    if (memcmp(a, b, fact_count))
        return false;
    size_t size = packed_size(a, fact_count);
    return size == packed_size(b, fact_count) && !memcmp(a, b, size);
}
