#include "matching/matcher/snapshot.h"

static void snapshot_rows(struct snapshot *snapshot, struct rows *rows)
{
    snapshot_text_pool(snapshot, &rows->texts);
    snapshot_array(snapshot, &rows->inputs);
    snapshot_array(snapshot, &rows->stretches);
    snapshot_value(snapshot, &rows->live_count);
    snapshot_value(snapshot, &rows->held_count);
    snapshot_value(snapshot, &rows->last_input);
}

static void snapshot_records(struct snapshot *snapshot, struct records *records)
{
    snapshot_buffer(snapshot, &records->cells);
    (void)buffer_reserve(&records->cells, RECORD_SLACK);
    snapshot_array(snapshot, &records->starts);
    for (size_t i = 0; i < COUNT_OF(records->distinct); i++)
        snapshot_tag_table(snapshot, &records->distinct[i]);
    for (uint32_t fact = 0; fact < records->fact_count; fact++) {
        snapshot_tag_table(snapshot, &records->counts[fact].holders);
        snapshot_value(snapshot, &records->counts[fact].filled);
        snapshot_value(snapshot, &records->counts[fact].values);
    }
    snapshot_value(snapshot, &records->distinct_count);
    snapshot_value(snapshot, &records->held_count);
    snapshot_value(snapshot, &records->scale);
}

/* Makes up for the lessons that have come since. */
static void catch_up(struct matcher *matcher, bool has_cells)
{
    if (matcher->settings.dropped_records + matcher->novel_from < matcher->model.records)
        matcher->novel_from = NO_RECORD;
    if (!has_cells && matcher->has_model)
        matcher_read_rows(matcher);
    matcher_release_all(matcher);
}

void matcher_snapshot(struct matcher *matcher, struct snapshot *snapshot)
{
    snapshot_rows(snapshot, &matcher->rows);
    snapshot_array(snapshot, &matcher->unseen);
    snapshot_value(snapshot, &matcher->novel_from);
    uint64_t digest = matcher->has_model ? profile_digest(&matcher->model.profile) : 0, read_by = digest;
    snapshot_value(snapshot, &read_by);
    bool has_cells = matcher->has_model && read_by == digest;
    if (has_cells) {
        snapshot_records(snapshot, &matcher->records);
        snapshot_block_table(snapshot, &matcher->index.blocks);
        snapshot_array(snapshot, &matcher->index.key_counts);
    }
    if (snapshot_end(snapshot) && snapshot->is_loading)
        catch_up(matcher, has_cells);
}
