/* The block members of all the records of one piece, end to end.
 *
 * Each member costs a cache miss or two. With the members in one array, a loop over one record's can start
 * the misses of those that come some way later, whichever record they belong to. The processor then waits for
 * memory and works at the same time. */
#pragma once

#include "common/containers/array.h"
#include "common/tuples/blocks.h"

/* This many members can be read past the last of any record's. They need not be records yet. */
#define MEMBERS_AHEAD 64

struct member_queue {
    u32_array members;
    ARRAY(size_t) counts; /* of each record's members */
    u64_array seen;       /* a bit for each place; all clear between calls */
};

void member_queue_free(struct member_queue *queue);

void member_queue_clear(struct member_queue *queue);
/* Adds the next record's members, which are below `place`. */
void member_queue_add(struct member_queue *queue, const struct blocked_record *blocked, uint32_t place,
                      bool drops_repeats);
/* Call it after the last record. */
void member_queue_close(struct member_queue *queue);

/* Copies the distinct ones of members below `place` to `distinct`, which may be `members`. Returns how many.
 */
size_t member_queue_distinct(struct member_queue *queue, const uint32_t *members, size_t count,
                             uint32_t place, uint32_t *distinct);
