/* The first bolt of RIJOIN and RIJOIN+: adds a record to the block of each of its terms, and emits those
 * blocks whole, one after the other, each ending with the record itself (Belinski's Figure 3.6).
 * RIJOIN's also counts the terms' frequencies. */
#include "bolts/bolts.h"
#include "bolts/published/tuples.h"
#include "common/containers/dictionary.h"
#include "common/tuples/blocks.h"
#include "redis/writes.h"

struct index {
    struct dictionary terms;
    ARRAY(u32_array) blocks; /* by term id */
    u32_array record_terms;
    struct buffer new_text;
};

/* Returns the next record's line. */
static const char *add_record(struct index *index, uint32_t record, const char *line)
{
    index->record_terms.count = index->new_text.size = 0;
    for (size_t length; *line != '\n'; line += length + 1) {
        length = strcspn(line, " \t");
        uint32_t term = dictionary_add(&index->terms, line, length);
        if (term == index->blocks.count) {
            array_push(&index->blocks, {0});
            buffer_append(&index->new_text, text_pool_get(&index->terms.entries, term), length + 1);
        }
        u32_array *block = &index->blocks.items[term];
        if (block->count && block->items[block->count - 1] == record)
            continue;
        array_push(block, record);
        array_push(&index->record_terms, term);
    }
    while (index->new_text.size % sizeof(uint32_t))
        buffer_append_byte(&index->new_text, '\0');
    return line + 1;
}

static void emit_blocks(const struct index *index, uint32_t record, struct buffer *out)
{
    const u32_array *terms = &index->record_terms;
    struct blocked_record entry = {record, (uint32_t)terms->count, 0,
                                   (uint32_t)(index->new_text.size / sizeof(uint32_t))};
    for (size_t i = 0; i < terms->count; i++)
        entry.member_count += (uint32_t)index->blocks.items[terms->items[i]].count;
    buffer_append(out, &entry, sizeof entry);
    buffer_append(out, terms->items, terms->count * sizeof *terms->items);
    buffer_append(out, index->new_text.bytes, index->new_text.size);
    for (size_t i = 0; i < terms->count; i++) {
        const u32_array *block = &index->blocks.items[terms->items[i]];
        buffer_append(out, block->items, block->count * sizeof *block->items);
    }
}

/* A term's frequency is the size of its block. */
static void write_frequencies(const struct index *index, struct buffer *writes)
{
    struct write write = write_begin(writes, WRITE_HSET, KEY_FREQUENCIES);
    for (size_t i = 0; i < index->record_terms.count; i++) {
        uint32_t term = index->record_terms.items[i];
        write_add_text(write, text_pool_get(&index->terms.entries, term));
        write_add_number(write, index->blocks.items[term].count);
    }
}

static int index_records(struct index *index, const struct batch *input, bool counts, struct batch *output,
                         struct error *error)
{
    if (input->parts[PART_DELETIONS].size || batch_has(input, BATCH_QUERY))
        return error_set(
            error, STATUS_USAGE,
            "the published algorithms only add records, and cannot replace, delete or look one up; "
            "use the jaccard topology for that");
    const char *line = input->parts[PART_TERMS].bytes;
    for (uint32_t i = 0; i < input->header.record_count; i++) {
        if (batch_ship_if_full(output, error))
            return -1;
        line = add_record(index, input->header.first_record + i, line);
        emit_blocks(index, input->header.first_record + i, &output->parts[PART_OWN]);
        if (counts && !batch_has(input, BATCH_REPLAY))
            write_frequencies(index, &output->parts[PART_WRITES]);
    }
    return 0;
}

static int index_and_count(struct bolt *bolt, const struct batch *input, struct batch *output,
                           struct error *error)
{
    return index_records(bolt->state, input, true, output, error);
}

static int index_only(struct bolt *bolt, const struct batch *input, struct batch *output, struct error *error)
{
    return index_records(bolt->state, input, false, output, error);
}

static int open_index(struct bolt *bolt, struct error *error)
{
    (void)error;
    bolt->state = memory_zeroed(1, sizeof(struct index));
    return 0;
}

static void close_index(struct bolt *bolt)
{
    struct index *index = bolt->state;
    for (size_t term = 0; term < index->blocks.count; term++)
        array_free(&index->blocks.items[term]);
    array_free(&index->blocks);
    dictionary_free(&index->terms);
    array_free(&index->record_terms);
    buffer_free(&index->new_text);
    free(index);
}

const struct bolt_type rijoin_blocking_bolt = {
    .name = "rijoin_blocking",
    .summary = "counts term frequencies, and emits the whole block of each of a record's terms",
    .takes = PART_TERMS,
    .emits = PART_OWN,
    .own_output = &rijoin_blocks,
    .also_takes = PART_BIT(PART_DELETIONS),
    .commits = true,
    .open = open_index,
    .execute = index_and_count,
    .close = close_index,
};

const struct bolt_type rijoin_plus_blocking_bolt = {
    .name = "rijoin_plus_blocking",
    .summary = "emits the whole block of each of a record's terms",
    .takes = PART_TERMS,
    .emits = PART_OWN,
    .own_output = &rijoin_blocks,
    .also_takes = PART_BIT(PART_DELETIONS),
    .open = open_index,
    .execute = index_only,
    .close = close_index,
};
