/* What one shard of a bolt tells the next, where they stand in a row (PART_RELAY). */
#pragma once

#include "common/tuples/pair.h"

enum note_kind {
    NOTE_CANDIDATE, /* a pair for a later shard to judge */
    NOTE_VERDICT,   /* a match for the last shard to emit */
    NOTE_MODEL,     /* the text is a new model; the match is the beginning of the revision or amendment */
    NOTE_KIND_COUNT,
};

struct note {
    struct match match;
    uint32_t kind;
    uint32_t text_bytes; /* with the NULs that pad the text to a multiple of 8; there is at least one */
    char text[];
};

/* The note after `note` in a part, the first if that is NULL, or NULL at the end. */
static inline const struct note *note_next(const struct buffer *notes, const struct note *note)
{
    size_t offset = note ? (size_t)(note->text - notes->bytes) + note->text_bytes : 0;
    return offset < notes->size ? (const void *)(notes->bytes + offset) : NULL;
}

static inline void note_append(struct buffer *notes, enum note_kind kind, struct match match,
                               const char *text, size_t size)
{
    size_t padded = size ? (size + 8) / 8 * 8 : 0;
    buffer_append(notes, &(struct note){match, kind, (uint32_t)padded}, sizeof(struct note));
    buffer_append(notes, text, size);
    buffer_append(notes, &(uint64_t){0}, padded - size);
}
