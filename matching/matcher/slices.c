#include "matching/matcher/slices.h"

#define LEAD 4 /* records by which fetching runs ahead of the work */

struct slice *slices_open(void)
{
    return memory_zeroed(MOST_SLICES, sizeof(struct slice));
}

void slices_close(struct slice *slices)
{
    for (size_t i = 0; slices && i < MOST_SLICES; i++) {
        buffer_free(&slices[i].packed);
        array_free(&slices[i].keys);
        array_free(&slices[i].candidates);
        judged_free(&slices[i].judged);
    }
    free(slices);
}

struct job {
    struct matcher *matcher;
    const struct span *span;
};

static size_t count_slices(const struct span *span)
{
    return (span->count + SLICE_RECORDS - 1) / SLICE_RECORDS;
}

static struct keys keys_of(const struct slice *slice, uint32_t i)
{
    size_t count = slice->key_starts[i + 1] - slice->key_starts[i];
    return (struct keys){count ? slice->keys.items + slice->key_starts[i] : NULL, count};
}

/* During the warm-up, a shard after the first owns nothing that a record could be compared with. */
static bool is_worth_judging(const struct matcher *matcher, const struct span *span, uint32_t record)
{
    return span->candidates && (!matcher->settings.shard.index || record >= matcher->settings.warm_up);
}

static void read_slice(void *context, uint32_t thread, size_t number, size_t end)
{
    (void)end;
    const struct matcher *matcher = ((const struct job *)context)->matcher;
    const struct span *span = ((const struct job *)context)->span;
    struct slice *slice = &matcher->slices[number];
    uint32_t offset = (uint32_t)number * SLICE_RECORDS;
    slice->first = span->first + offset;
    slice->count = min_u32(SLICE_RECORDS, span->count - offset);
    slice->packed.size = slice->keys.count = 0;
    (void)buffer_reserve(&slice->packed, PACKED_SLACK); /* so it has an address even if no record is read */
    for (uint32_t i = 0; i < slice->count; i++) {
        uint32_t record = slice->first + i, row = span->first_row + offset + i;
        bool is_judged = is_worth_judging(matcher, span, record);
        bool needs_keys = is_judged || (!matcher->settings.only_compares && matcher_owns(matcher, record));
        slice->is_read[i] = record_is(&matcher->store, record, RECORD_LIVE) &&
                            raw_values_is_live(span->rows, row) &&
                            (is_judged || matcher_needs(matcher, record));
        if (slice->is_read[i])
            judge_read(matcher, matcher->workspaces[thread], span->rows, row, record, &slice->packed,
                       needs_keys ? &slice->keys : NULL);
        slice->packed_starts[i + 1] = slice->packed.size;
        slice->key_starts[i + 1] = slice->keys.count;
    }
}

static void store_slice(void *context, uint32_t thread, size_t number, size_t end)
{
    (void)thread, (void)end;
    struct matcher *matcher = ((struct job *)context)->matcher;
    const struct slice *slice = &matcher->slices[number];
    for (uint32_t i = 0, record = slice->first; i < slice->count; i++, record++) {
        if (!slice->is_read[i] || !matcher_needs(matcher, record))
            continue;
        record_store_hold(&matcher->store, record, slice_probe(slice, i).cells, slice_packed_size(slice, i));
        if (!matcher->settings.only_compares && matcher_owns(matcher, record))
            index_add(&matcher->index, record, keys_of(slice, i));
    }
    index_flush(&matcher->index);
}

void slices_take_in(struct matcher *matcher, const struct span *span)
{
    thread_pool_run_then(matcher->pool, count_slices(span), read_slice, store_slice,
                         &(struct job){matcher, span});
}

/* Lists each record's candidates: those that it came with, and those of the index. */
static void find_candidates(const struct matcher *matcher, struct workspace *workspace,
                            const struct span *span, struct slice *slice, size_t *starts)
{
    const u64_array *given = span->candidates;
    u32_array *found = &slice->candidates;
    size_t next = count_below_u64(given->items, given->count, pair_key(0, slice->first));
    found->count = starts[0] = 0;
    for (uint32_t i = 0; i < min_u32(2 * LEAD, slice->count); i++)
        index_prefetch(&matcher->index, keys_of(slice, i));
    for (uint32_t i = 0; i < slice->count; i++) {
        uint32_t record = slice->first + i;
        if (i + 2 * LEAD < slice->count)
            index_prefetch(&matcher->index, keys_of(slice, i + 2 * LEAD));
        if (i + 1 < slice->count)
            index_prefetch_lists(&matcher->index, keys_of(slice, i + 1));
        for (; next < given->count && given->items[next] >> 32 == record; next++)
            array_push(found, (uint32_t)given->items[next]);
        if (slice->is_read[i] && is_worth_judging(matcher, span, record)) {
            struct search search = {record, slice_probe(slice, i).cells, keys_of(slice, i), record,
                                    matcher->settings.across_inputs};
            index_search(&matcher->index, &matcher->store, &matcher->counts, &search, &workspace->searcher,
                         found);
        } else {
            found->count = starts[i];
        }
        if (found->count > starts[i] + 1) {
            sort_u32(found->items + starts[i], found->count - starts[i]);
            found->count = starts[i] + unique_u32(found->items + starts[i], found->count - starts[i]);
        }
        for (size_t at = starts[i]; at < found->count; at++)
            record_store_prefetch_place(&matcher->store, found->items[at]);
        starts[i + 1] = found->count;
    }
}

static void judge_slice(void *context, uint32_t thread, size_t number, size_t end)
{
    (void)end;
    const struct matcher *matcher = ((const struct job *)context)->matcher;
    struct workspace *workspace = matcher->workspaces[thread];
    struct slice *slice = &matcher->slices[number];
    size_t starts[SLICE_RECORDS + 1] = {0}, fetched = 0;
    find_candidates(matcher, workspace, ((const struct job *)context)->span, slice, starts);
    slice->judged.pairs.count = slice->judged.agreements.count = 0;
    uint32_t *candidates = slice->candidates.items;
    for (uint32_t i = 0; i < slice->count; i++) {
        for (; fetched < starts[min_u32(i + LEAD, slice->count)]; fetched++)
            record_store_prefetch(&matcher->store, candidates[fetched]);
        size_t held = 0;
        for (size_t at = starts[i]; at < starts[i + 1]; at++)
            if (record_is(&matcher->store, candidates[at], RECORD_HELD))
                candidates[starts[i] + held++] = candidates[at];
        if (held)
            judge_candidates(matcher, workspace, &matcher->standard, slice_probe(slice, i),
                             candidates + starts[i], held, slices_keep_all(matcher, slice->first + i),
                             &slice->judged);
        slice->pair_starts[i + 1] = slice->judged.pairs.count;
    }
}

void slices_judge(struct matcher *matcher, const struct span *span)
{
    thread_pool_run(matcher->pool, count_slices(span), 1, judge_slice, &(struct job){matcher, span});
}
