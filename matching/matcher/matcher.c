#include "matching/matcher/matcher.h"

#include "matching/compare/compare.h"
#include "matching/matcher/partners.h"
#include "matching/matcher/slices.h"

void matcher_open(struct matcher *matcher, const struct schema *schema, struct matcher_settings settings)
{
    *matcher = (struct matcher){.settings = settings,
                                .rows.schema = schema,
                                .novel_from = NO_RECORD,
                                .pool = thread_pool_open(settings.threads),
                                .slices = slices_open()};
    for (uint32_t column = 0; column < schema->evidence.count; column++)
        array_push(&matcher->unseen, column);
    model_open(&matcher->model, schema);
}

static void close_workspaces(struct matcher *matcher)
{
    matcher->comparisons = matcher_take_comparisons(matcher);
    for (uint32_t thread = 0; matcher->workspaces && thread < thread_pool_size(matcher->pool); thread++) {
        struct workspace *workspace = matcher->workspaces[thread];
        normalizer_close(&workspace->normalizer);
        comparer_close(&workspace->comparer);
        searcher_free(&workspace->searcher);
        free(workspace->agreements);
        array_free(&workspace->keys);
        array_free(&workspace->others);
        free(workspace);
    }
    free(matcher->workspaces);
    matcher->workspaces = NULL;
}

void matcher_close(struct matcher *matcher)
{
    close_workspaces(matcher);
    slices_close(matcher->slices);
    thread_pool_close(matcher->pool);
    index_free(&matcher->index);
    counts_close(&matcher->counts);
    record_store_free(&matcher->store);
    row_source_free(&matcher->rows);
    model_close(&matcher->model);
    graph_free(&matcher->kept);
    ledger_free(&matcher->decisions);
    array_free(&matcher->unseen);
    array_free(&matcher->announced);
    *matcher = (struct matcher){0};
}

void matcher_adopt_model(struct matcher *matcher)
{
    const struct model *model = &matcher->model;
    close_workspaces(matcher);
    matcher->workspaces = memory_zeroed(thread_pool_size(matcher->pool), sizeof *matcher->workspaces);
    for (uint32_t thread = 0; thread < thread_pool_size(matcher->pool); thread++) {
        struct workspace *workspace = matcher->workspaces[thread] = memory_zeroed(1, sizeof *workspace);
        normalizer_open(&workspace->normalizer, &model->profile, &model->facts, &model->words);
        comparer_open(&workspace->comparer, &model->facts, &model->words, &matcher->counts);
        workspace->agreements = memory_zeroed(facts_count(&model->facts) + 1, sizeof *workspace->agreements);
    }
    periods_set_standard(matcher);
}

int matcher_read_rows(struct matcher *matcher, struct error *error)
{
    index_free(&matcher->index);
    counts_close(&matcher->counts);
    counts_open(&matcher->counts, &matcher->model.facts, &matcher->model.large_entities);
    record_store_clear(&matcher->store, facts_count(&matcher->model.facts));
    matcher->counted_end = 0;
    matcher->has_model = true;
    matcher_adopt_model(matcher);

    struct raw_values rows = {0};
    int result = 0;
    for (uint32_t first = 0, all = record_store_count(&matcher->store); first < all && !result;
         first += LONGEST_PERIOD) {
        struct span span = {.first = first, .count = min_u32(LONGEST_PERIOD, all - first), .rows = &rows};
        raw_values_clear(&rows);
        result = row_source_get(&matcher->rows, first, span.count, &rows, error);
        if (!result)
            slices_take_in(matcher, &span);
    }
    raw_values_free(&rows);
    periods_catch_up(matcher);
    return result;
}

void matcher_release_all(struct matcher *matcher)
{
    for (uint32_t record = 0; matcher->settings.shard.others && record < record_store_count(&matcher->store);
         record++)
        if (matcher_holds(matcher, record) && !matcher_needs(matcher, record))
            record_store_release(&matcher->store, record);
}

void matcher_receive(struct matcher *matcher, const struct record *record)
{
    raw_values_add(&matcher->rows.recent, matcher->rows.schema, record);
}

/* A column's first value, after the last training, calls for another. */
static void note_first_values(struct matcher *matcher, uint32_t record, uint32_t row)
{
    const struct model *model = &matcher->model;
    const char *values[RECORD_MOST_FIELDS];
    u32_array *unseen = &matcher->unseen;
    raw_values_get(&matcher->rows.recent, row, values, model->profile.column_count);
    for (size_t i = unseen->count; i--;) {
        if (!*values[unseen->items[i]])
            continue;
        unseen->items[i] = unseen->items[--unseen->count];
        if (matcher->has_model && !model->fixed &&
            matcher->settings.dropped_records + record >= model->records)
            matcher->novel_from = min_u32(matcher->novel_from, record);
    }
}

/* Gives the waiting records before `end` their numbers in the store. */
static struct span admit(struct matcher *matcher, uint32_t end, uint32_t input)
{
    uint32_t first = record_store_count(&matcher->store);
    struct span span = {first, end - first, &matcher->rows.recent, first - matcher->rows.first, NULL};
    for (uint32_t i = 0; i < span.count; i++) {
        bool is_live = raw_values_is_live(span.rows, span.first_row + i);
        record_store_add(&matcher->store, is_live, input);
        if (is_live && matcher->unseen.count)
            note_first_values(matcher, first + i, span.first_row + i);
    }
    return span;
}

void matcher_remember(struct matcher *matcher, uint32_t input)
{
    for (uint32_t end = row_source_count(&matcher->rows), first;
         (first = record_store_count(&matcher->store)) < end;) {
        struct span span = admit(matcher, min_u32(end, first + LONGEST_PERIOD), input);
        if (matcher->has_model)
            slices_take_in(matcher, &span);
        periods_catch_up(matcher);
    }
}

static void say_kept(const struct matcher *matcher, size_t first, match_array *said)
{
    for (size_t i = first; i < matcher->kept.edges.count; i++)
        if (matcher->kept.edges.items[i].match.kind != MATCH_NONE)
            array_push(said, matcher->kept.edges.items[i].match);
}

static void apply_verdicts(struct matcher *matcher, struct slice *slice, uint32_t i,
                           struct announcements *said)
{
    struct probe probe = slice_probe(slice, i);
    size_t first = slice->pair_starts[i], first_kept = matcher->kept.edges.count;
    size_t end = judge_leads(matcher, &matcher->standard, probe, slices_keep_all(matcher, probe.record),
                             &slice->judged, first, slice->pair_starts[i + 1]);
    if (first == end)
        return;
    if (!matcher_holds(matcher, probe.record)) /* it is another shard's */
        record_store_hold(&matcher->store, probe.record, probe.cells, slice_packed_size(slice, i));
    for (size_t pair = first; pair < end; pair++)
        matcher_keep(matcher, slice->judged.pairs.items[pair]);
    partners_judge(matcher, probe.record, probe.record + 1);
    say_kept(matcher, first_kept, &said->matches);
    while (said->causes.count < said->matches.count)
        array_push(&said->causes, probe.record);
}

/* They wait for the first model. */
static void keep_unjudged(struct matcher *matcher, const struct span *span)
{
    for (size_t i = 0; i < span->candidates->count; i++) {
        uint32_t earlier = (uint32_t)span->candidates->items[i],
                 later = (uint32_t)(span->candidates->items[i] >> 32);
        if (later - span->first < span->count && matcher_has_live(matcher, earlier) &&
            matcher_has_live(matcher, later))
            matcher_keep(matcher, (struct match){earlier, later, .kind = MATCH_NONE});
    }
}

/* Where the span that begins with the first waiting record must end. */
static uint32_t span_end(const struct matcher *matcher, uint32_t end)
{
    uint32_t first = record_store_count(&matcher->store);
    uint64_t warm_up = matcher->settings.warm_up, arrivals = matcher_arrivals(matcher);
    if (!matcher->has_model)
        return first + (uint32_t)min_size(end - first, warm_up > arrivals ? warm_up - arrivals : 1);
    end = first + min_u32(end - first, periods_room(matcher));
    for (uint32_t record = first; record < end; record++)
        if (!raw_values_is_live(&matcher->rows.recent, record - matcher->rows.first))
            return record + 1;
    return end;
}

void matcher_add(struct matcher *matcher, uint32_t end, uint32_t input, const u64_array *candidates,
                 struct announcements *said)
{
    struct span span = admit(matcher, span_end(matcher, end), input);
    span.candidates = candidates;
    if (!matcher->has_model) {
        keep_unjudged(matcher, &span);
        return;
    }
    slices_take_in(matcher, &span);
    slices_judge(matcher, &span);
    for (uint32_t at = 0; at < span.count; at++)
        apply_verdicts(matcher, &matcher->slices[at / SLICE_RECORDS], at % SLICE_RECORDS, said);
    periods_catch_up(matcher);
}

void matcher_delete(struct matcher *matcher, uint32_t record, match_array *said)
{
    bool was_held = matcher_holds(matcher, record);
    if (was_held && !matcher->settings.only_compares && matcher_owns(matcher, record))
        index_remove(&matcher->index, record, judge_keys(matcher, matcher->workspaces[0], record));
    periods_uncount(matcher, record);
    record_store_delete(&matcher->store, record);
    row_source_delete(&matcher->rows, record);
    periods_catch_up(matcher);
    if (!was_held || !said)
        return;
    size_t first = matcher->kept.edges.count;
    partners_judge_survivors(matcher, record);
    say_kept(matcher, first, said);
}

/* The warm-up's rows are about to be read, so they stay. */
void matcher_note_stored(struct matcher *matcher, uint32_t end)
{
    if (matcher->has_model && matcher->rows.fetch)
        row_source_drop_before(&matcher->rows, min_u32(end, record_store_count(&matcher->store)));
}

uint64_t matcher_take_comparisons(struct matcher *matcher)
{
    uint64_t count = matcher->comparisons;
    matcher->comparisons = 0;
    for (uint32_t thread = 0; matcher->workspaces && thread < thread_pool_size(matcher->pool); thread++) {
        count += matcher->workspaces[thread]->comparisons;
        matcher->workspaces[thread]->comparisons = 0;
    }
    return count;
}
