/* Follows the true pairs through a topology, so that the report can say which bolt lost which share of them.
 *
 * Where the records have a truth, the spout notes each one's entity in memory that the processes share,
 * before it sends the record. Each bolt's process then counts the true pairs in its output. It looks only at
 * the tuples of a record whose entity has come before, so most cost nothing. The bolts never see any of this.
 */
#pragma once

#include "common/tuples/frame.h"
#include "common/tuples/truth.h"

/* The shared part. */
struct trace;

/* NULL if the system refuses the address space; nothing is then traced. */
struct trace *trace_new(void);
void trace_free(struct trace *trace);

/* False without a truth, and where a restart or a deletion has spoilt the counts. */
bool trace_is_sound(const struct trace *trace);

/* One process's part. Set `trace` and the spout's `truth.across_inputs`, and leave the rest zeroed. */
struct tracer {
    struct trace *trace;
    struct truth truth; /* the spout's */
    uint32_t later;     /* a bolt's: the record in hand, and its true partners so far, with repeats */
    u32_array partners;
};

/* For the spout, with every batch. Returns how many true pairs its new records make with earlier ones. */
uint64_t tracer_note_records(struct tracer *tracer, const struct schema *schema, const struct batch *batch);

/* For a bolt, with every piece of its output. The results add up to the distinct true pairs in `part`, less
 * those that it has withdrawn. */
int64_t tracer_count_pairs(struct tracer *tracer, const struct batch *piece, enum part part,
                           const struct tuple_type *type);

/* How many records, or pairs of records, a piece holds in `part`. Those of a replay do not count. */
uint64_t tracer_count_tuples(const struct batch *piece, enum part part, const struct tuple_type *type);

void tracer_free(struct tracer *tracer);
