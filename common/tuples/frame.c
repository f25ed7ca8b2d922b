#include "common/tuples/frame.h"

#include "common/tuples/ages.h"
#include "common/tuples/blocks.h"
#include "common/tuples/decision.h"
#include "common/tuples/pair.h"
#include "common/tuples/record.h"
#include "common/tuples/relay.h"

static size_t read_records(const void *bytes, size_t size, struct tuple *tuple)
{
    (void)tuple;
    return ((const char *)bytes)[size - 1] == '\0' ? size : 0;
}

static size_t read_lines(const void *bytes, size_t size, struct tuple *tuple)
{
    (void)tuple;
    return ((const char *)bytes)[size - 1] == '\n' ? size : 0;
}

static size_t read_number(const void *bytes, size_t size, struct tuple *tuple)
{
    (void)bytes, (void)size, (void)tuple;
    return sizeof(uint32_t);
}

static size_t read_age(const void *bytes, size_t size, struct tuple *tuple)
{
    (void)bytes, (void)size, (void)tuple;
    return sizeof(struct aged_record);
}

size_t frame_read_block(const void *bytes, size_t size, struct tuple *tuple)
{
    const struct blocked_record *blocked = bytes;
    if (size < sizeof *blocked)
        return 0;
    size_t words = (size_t)blocked->term_count + blocked->text_words + blocked->member_count;
    size_t whole = sizeof *blocked + words * sizeof *blocked->words;
    if (whole > size || blocked->term_count > RECORD_MOST_TERMS ||
        (blocked->text_words && ((const char *)blocked_members(blocked))[-1]))
        return 0;
    *tuple = (struct tuple){blocked->record, blocked->member_count, blocked_members(blocked)};
    return whole;
}

bool frame_admits_sides(struct pair_side a, struct pair_side b)
{
    return a.term_count && b.term_count && (a.term_count | b.term_count) <= RECORD_MOST_TERMS;
}

static size_t read_pair(const void *bytes, size_t size, struct tuple *tuple)
{
    const struct pair *pair = bytes;
    if (size < sizeof *pair || !frame_admits_sides(pair->earlier, pair->later))
        return 0;
    *tuple = (struct tuple){pair->later.record, 1, &pair->earlier.record};
    return pair_bytes(pair);
}

static size_t read_match(const void *bytes, size_t size, struct tuple *tuple)
{
    const struct match *match = bytes;
    if (size >= sizeof *match && match->kind == MATCH_LINK)
        *tuple = (struct tuple){match->later, 1, &match->earlier};
    return sizeof *match;
}

static size_t read_decision(const void *bytes, size_t size, struct tuple *tuple)
{
    (void)bytes, (void)size, (void)tuple;
    return sizeof(struct decision);
}

static size_t read_note(const void *bytes, size_t size, struct tuple *tuple)
{
    (void)tuple;
    const struct note *note = bytes;
    if (size < sizeof *note || note->kind >= NOTE_KIND_COUNT || note->text_bytes % 8 ||
        note->text_bytes > size - sizeof *note || (note->text_bytes && note->text[note->text_bytes - 1]))
        return 0;
    return sizeof *note + note->text_bytes;
}

const struct tuple_type part_tuples[PART_COUNT + 1] = {
    [PART_RECORDS] = {"records", read_records},
    [PART_DELETIONS] = {"deletions", read_number},
    [PART_TERMS] = {"records", read_lines},
    [PART_BLOCKS] = {"block members", frame_read_block},
    [PART_PAIRS] = {"candidate pairs", read_pair},
    [PART_MATCHES] = {"pairs", read_match},
    [PART_WRITES] = {"writes", NULL},
    [PART_EVENTS] = {"events", read_lines},
    [PART_DECISIONS] = {"decisions", read_decision},
    [PART_AGES] = {"ages", read_age},
    [PART_RELAY] = {"notes", read_note},
    [PART_COUNT] = {"nothing", NULL},
};

bool frame_is_whole(const struct tuple_type *type, const char *bytes, size_t size)
{
    size_t at = 0;
    for (size_t step = 1; type->read && step && at < size; at += step)
        step = type->read(bytes + at, size - at, &(struct tuple){0});
    return !type->read || at == size;
}
