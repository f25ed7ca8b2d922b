/* The wire format: a frame that passes frame_is_whole can be read to its end, and no further. */
#include "common/tuples/blocks.h"
#include "common/tuples/frame.h"
#include "common/tuples/pair.h"
#include "common/tuples/record.h"
#include "redis/writes.h"
#include "tests/fuzz/fuzz.h"

static void read_records(const struct batch *batch, size_t field_count)
{
    static struct record record;
    size_t size = 0;
    for (struct record_cursor at = batch_records(batch, field_count); record_next(&at, &record);) {
        size += strlen(record.id) + 1;
        for (size_t field = 0; field < field_count; field++)
            size += strlen(record.fields[field]) + 1;
    }
    assert(size >= batch->parts[PART_RECORDS].size);
}

static void read_blocks(const struct buffer *blocks)
{
    for (const struct blocked_record *blocked = NULL; (blocked = blocked_next(blocks, blocked));) {
        assert((const char *)(blocked_members(blocked) + blocked->member_count) <=
               blocks->bytes + blocks->size);
        assert(!blocked->text_words ||
               strlen(blocked_new_terms(blocked)) < blocked->text_words * sizeof(uint32_t));
    }
}

static void read_pairs(const struct buffer *pairs)
{
    struct buffer matches = {0}, sorted = {0};
    buffer_append(&sorted, pairs->bytes, pairs->size);
    for (const struct pair *pair = NULL; (pair = pair_next(pairs, pair));)
        pair_verify(pair, (struct ratio){1, 2}, &matches);
    matches_sort(&matches);
    pairs_sort(&sorted);
    assert(sorted.size == pairs->size);
    buffer_free(&matches);
    buffer_free(&sorted);
}

static void read_writes(const struct buffer *writes)
{
    struct written command;
    for (size_t offset = 0; writes_next(writes, &offset, &command);)
        assert(*write_verb_name(command.verb) && *key_name(command.key) &&
               command.arguments + command.size <= writes->bytes + writes->size);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* libFuzzer's copy is aligned and has no slack, so a read past its end is caught. */
    struct buffer frame = {(char *)data, size, size};
    if (size && frame_is_whole(&part_tuples[PART_RECORDS], frame.bytes, size))
        read_records(&(struct batch){.parts[PART_RECORDS] = frame}, size % 5);
    if (size && frame_is_whole(&part_tuples[PART_BLOCKS], frame.bytes, size))
        read_blocks(&frame);
    if (size && frame_is_whole(&part_tuples[PART_PAIRS], frame.bytes, size))
        read_pairs(&frame);
    if (writes_are_sound(&frame))
        read_writes(&frame);
    return 0;
}
