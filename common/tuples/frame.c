#include "common/tuples/frame.h"

#include "common/tuples/blocks.h"
#include "common/tuples/pair.h"
#include "common/tuples/record.h"

static bool pairs_are_whole(const char *bytes, size_t size)
{
    size_t at = 0;
    for (const struct pair *pair; at + sizeof *pair <= size; at += pair_bytes(pair)) {
        pair = (const void *)(bytes + at);
        if (pair->earlier.term_count > RECORD_MOST_TERMS || pair->later.term_count > RECORD_MOST_TERMS)
            return false;
    }
    return at == size;
}

static bool blocks_are_whole(const char *bytes, size_t size)
{
    size_t at = 0;
    for (const struct blocked_record *blocked; at + sizeof *blocked <= size;) {
        blocked = (const void *)(bytes + at);
        size_t words = (size_t)blocked->term_count + blocked->text_words + blocked->member_count;
        at += sizeof *blocked + words * sizeof *blocked->words;
        if (at <= size && blocked->text_words && ((const char *)blocked_members(blocked))[-1])
            return false;
    }
    return at == size;
}

bool frame_is_whole(enum part part, const char *bytes, size_t size)
{
    switch (part) {
    case PART_RECORDS:
        return bytes[size - 1] == '\0';
    case PART_TERMS:
    case PART_EVENTS:
        return bytes[size - 1] == '\n';
    case PART_DELETIONS:
        return size % sizeof(uint32_t) == 0;
    case PART_MATCHES:
        return size % sizeof(struct match) == 0;
    case PART_BLOCKS:
        return blocks_are_whole(bytes, size);
    case PART_PAIRS:
        return pairs_are_whole(bytes, size);
    default:
        return true; /* the form of the writes is private to redis/ */
    }
}
