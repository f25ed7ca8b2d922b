/* Checks each piece that a process receives against those before it, since a frame may have crossed a
 * network.
 *
 * frame.h has made sure of the sizes. This makes sure of what the bolts rely on when they index their arrays:
 * that the records come in order and in the number that the header gives, and that every tuple speaks of
 * records that have come. What only one bolt can know, such as how many terms it has seen, that bolt checks.
 */
#pragma once

#include "common/tuples/frame.h"

/* Fill in the members above the blank line, and leave the rest zeroed. */
struct inspector {
    /* The PART_BITs of the parts that this process receives in full. If they include records, terms or
     * blocks, those must be there for every record of a batch. */
    unsigned whole_parts;
    size_t field_count;
    const struct tuple_type *own; /* of PART_OWN, or NULL */
    uint32_t stored_records;      /* as in struct bolt_context */
    bool has_snapshot;            /* the bolt has loaded a snapshot, so it can skip a BATCH_COVERED */
    unsigned skipped;             /* the bolt skips a replayed batch that has one of these flags */
    bool misses_look_ups;         /* look-ups bypass it, so its batch numbers may have gaps */

    struct batch_header last;
    uint32_t records;    /* how many came before the batch in hand */
    uint32_t next_block; /* the record whose blocks are due */
};

/* The parts of `piece` must have passed frame_is_whole. */
int inspector_check(struct inspector *inspector, const struct batch *piece, struct error *error);

/* For a bolt that finds the damage itself. */
int batch_refuse(const struct batch *piece, const char *what, struct error *error);

/* Whether the headers are of one batch. */
bool batch_headers_agree(struct batch_header a, struct batch_header b);
