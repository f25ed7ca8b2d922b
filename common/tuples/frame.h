/* How the runtime checks, counts and traces the tuples of a part without knowing their layout.
 *
 * Bolts trust the sizes that they find in a part, which makes them fast. So each frame is checked once, as it
 * comes off a wire; inspector.h then checks the numbers in it. */
#pragma once

#include "common/tuples/pair.h"

/* The pairs of records that one tuple stands for: `later` with each of `earlier`. */
struct tuple {
    uint32_t later, count;
    const uint32_t *earlier;
};

struct tuple_type {
    const char *name; /* for people, in the plural */
    /* Returns the size of the tuple that starts at `bytes`; 0, or more than `size`, if it is damaged or cut
     * short. Fills in `tuple` if it pairs records. NULL for a part whose layout is private. */
    size_t (*read)(const void *bytes, size_t size, struct tuple *tuple);
};

extern const struct tuple_type part_tuples[PART_COUNT + 1];

/* The `read` of PART_BLOCKS. */
size_t frame_read_block(const void *bytes, size_t size, struct tuple *tuple);

/* Whether both records of a pair have a term count that is valid: neither 0 nor past the limit. */
bool frame_admits_sides(struct pair_side a, struct pair_side b);

bool frame_is_whole(const struct tuple_type *type, const char *bytes, size_t size);
