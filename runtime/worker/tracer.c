#include "runtime/worker/tracer.h"

#include <stdatomic.h>
#include <sys/mman.h>

#include "common/base/numbers.h"
#include "common/base/prefetch.h"
#include "common/tuples/pair.h"

#define MOST_RECORDS (1u << 26)
#define HAS_ELDER 1u
#define PREFETCH_LEAD 96

struct trace {
    _Atomic bool has_truth, is_spoilt, has_new_records;
    _Atomic uint32_t first_new_record;
    /* By record: twice (its entity + 1), with HAS_ELDER if that has an earlier record. Only the pages that
     * are written take memory. */
    uint32_t marks[MOST_RECORDS];
};

struct trace *trace_new(void)
{
    void *trace = mmap(NULL, sizeof(struct trace), PROT_READ | PROT_WRITE,
                       MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    return trace == MAP_FAILED ? NULL : trace;
}

void trace_free(struct trace *trace)
{
    if (trace)
        munmap(trace, sizeof *trace);
}

bool trace_is_sound(const struct trace *trace)
{
    return trace && trace->has_truth && !trace->is_spoilt;
}

uint64_t tracer_note_records(struct tracer *tracer, const struct schema *schema, const struct batch *batch)
{
    struct trace *trace = tracer->trace;
    struct truth *truth = &tracer->truth;
    if (!trace || trace->is_spoilt || batch_has(batch, BATCH_QUERY))
        return 0;
    bool starts_again = !truth->entities.count && trace->has_new_records;
    bool skips_records = batch->header.record_count && batch->header.first_record != truth->entities.count;
    if (starts_again || skips_records || truth->other_id || batch->parts[PART_DELETIONS].size ||
        truth->entities.count + batch->header.record_count > MOST_RECORDS) {
        trace->is_spoilt = true;
        return 0;
    }
    uint64_t before = truth->true_pairs;
    struct record record;
    for (struct record_cursor at = batch_records(batch, schema->names.count); record_next(&at, &record);) {
        uint64_t so_far = truth->true_pairs;
        truth_add(truth, schema, &record, batch->header.input);
        trace->marks[record.number] =
            2 * (truth->entities.items[record.number] + 1) | (truth->true_pairs > so_far);
    }
    trace->has_truth = truth->source;
    if (batch_has(batch, BATCH_REPLAY) || !batch->header.record_count)
        return 0;
    if (!trace->has_new_records)
        trace->first_new_record = batch->header.first_record;
    trace->has_new_records = true;
    return truth->true_pairs - before;
}

static uint64_t settle_partners(struct tracer *tracer)
{
    sort_u32(tracer->partners.items, tracer->partners.count);
    size_t distinct = unique_u32(tracer->partners.items, tracer->partners.count);
    tracer->partners.count = 0;
    return distinct;
}

/* A revision also speaks of the pairs of earlier runs, which the spout has not counted. */
static inline bool makes_true_pairs(const struct trace *trace, uint32_t later)
{
    return trace->marks[later] & HAS_ELDER && trace->has_new_records && later >= trace->first_new_record;
}

/* Tuples come in order of their later record. */
static inline uint64_t meet(struct tracer *tracer, uint32_t later, const uint32_t *earlier, size_t count)
{
    const uint32_t *marks = tracer->trace->marks;
    if (!makes_true_pairs(tracer->trace, later))
        return 0;
    uint64_t settled = later == tracer->later ? 0 : settle_partners(tracer);
    tracer->later = later;
    for (size_t i = 0; i < count && i < PREFETCH_LEAD; i++)
        prefetch(&marks[earlier[i]]);
    for (size_t i = 0; i < count; i++) {
        prefetch(&marks[earlier[min_size(i + PREFETCH_LEAD, count - 1)]]);
        if ((marks[earlier[i]] | HAS_ELDER) == marks[later] && earlier[i] != later)
            array_push(&tracer->partners, earlier[i]);
    }
    return settled;
}

static int64_t count_withdrawn(const struct trace *trace, const struct batch *piece)
{
    const struct match *matches = BATCH_ITEMS(piece, PART_MATCHES, struct match);
    int64_t count = 0;
    for (size_t i = 0; i < BATCH_COUNT(piece, PART_MATCHES, struct match); i++)
        count += matches[i].kind == MATCH_WITHDRAWN && makes_true_pairs(trace, matches[i].later) &&
                 (trace->marks[matches[i].earlier] | HAS_ELDER) == trace->marks[matches[i].later];
    return count;
}

int64_t tracer_count_pairs(struct tracer *tracer, const struct batch *piece, enum part part,
                           const struct tuple_type *type)
{
    if (!trace_is_sound(tracer->trace) || batch_has(piece, BATCH_REPLAY | BATCH_QUERY) || !type->read)
        return 0;
    uint64_t count = 0;
    for (size_t at = 0, size = piece->parts[part].size; at < size;) {
        struct tuple tuple = {0};
        at += type->read(piece->parts[part].bytes + at, size - at, &tuple);
        count += tuple.count ? meet(tracer, tuple.later, tuple.earlier, tuple.count) : 0;
    }
    int64_t withdrawn = part == PART_MATCHES ? count_withdrawn(tracer->trace, piece) : 0;
    if (!batch_has(piece, BATCH_MORE) || withdrawn)
        count += settle_partners(tracer);
    return (int64_t)count - withdrawn;
}

uint64_t tracer_count_tuples(const struct batch *piece, enum part part, const struct tuple_type *type)
{
    if (batch_has(piece, BATCH_REPLAY) || !type->read)
        return 0;
    uint64_t count = part == PART_RECORDS || part == PART_TERMS ? piece->header.record_count : 0;
    for (size_t at = 0, size = piece->parts[part].size; at < size;) {
        struct tuple tuple = {0};
        at += type->read(piece->parts[part].bytes + at, size - at, &tuple);
        count += tuple.count;
    }
    return count;
}

void tracer_free(struct tracer *tracer)
{
    truth_free(&tracer->truth);
    array_free(&tracer->partners);
}
