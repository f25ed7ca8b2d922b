#include "matching/matcher/snapshot.h"

#include "matching/matcher/periods.h"

static void snapshot_cells(struct snapshot *snapshot, struct matcher *matcher)
{
    struct counts *counts = &matcher->counts;
    snapshot_buffer(snapshot, &matcher->store.cells);
    (void)buffer_reserve(&matcher->store.cells, PACKED_SLACK);
    for (size_t i = 0; i < COUNT_OF(counts->copies); i++)
        snapshot_tag_table(snapshot, &counts->copies[i]);
    for (uint32_t fact = 0; fact < counts->fact_count; fact++) {
        snapshot_tag_table(snapshot, &counts->of_fact[fact].holders);
        snapshot_value(snapshot, &counts->of_fact[fact].filled);
        snapshot_value(snapshot, &counts->of_fact[fact].values);
    }
    snapshot_value(snapshot, &counts->counted);
    snapshot_value(snapshot, &counts->distinct);
    snapshot_value(snapshot, &counts->live);
    snapshot_value(snapshot, &counts->scale);
    snapshot_value(snapshot, &matcher->counted_end);
    if (matcher->settings.only_compares)
        return;
    snapshot_block_table(snapshot, &matcher->index.blocks);
    snapshot_array(snapshot, &matcher->index.key_counts);
}

/* Makes up for the trainings that have come since. */
static int catch_up(struct matcher *matcher, bool has_cells, struct error *error)
{
    matcher->rows.first = record_store_count(&matcher->store);
    if (matcher->settings.dropped_records + matcher->novel_from < matcher->model.records)
        matcher->novel_from = NO_RECORD;
    if (!matcher->has_model)
        return 0;
    if (!has_cells)
        return matcher_read_rows(matcher, error);
    periods_set_standard(matcher);
    periods_catch_up(matcher);
    matcher_release_all(matcher);
    return 0;
}

int matcher_snapshot(struct matcher *matcher, struct snapshot *snapshot, struct error *error)
{
    struct record_store *store = &matcher->store;
    snapshot_array(snapshot, &store->places);
    snapshot_array(snapshot, &store->firsts);
    snapshot_array(snapshot, &store->inputs);
    snapshot_value(snapshot, &store->live_count);
    snapshot_array(snapshot, &matcher->unseen);
    snapshot_value(snapshot, &matcher->novel_from);
    uint64_t digest = matcher->has_model ? model_digest(&matcher->model) : 0, read_by = digest;
    snapshot_value(snapshot, &read_by);
    bool has_cells = matcher->has_model && read_by == digest;
    if (has_cells)
        snapshot_cells(snapshot, matcher);
    return snapshot_end(snapshot) && snapshot->is_loading ? catch_up(matcher, has_cells, error) : 0;
}
