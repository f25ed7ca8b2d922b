#include "matching/matcher/look_up.h"

#include "matching/search/wide_search.h"

/* A shard holds some of the others' records too, and leaves those to their owners. */
static void keep_own(const struct matcher *matcher, u32_array *candidates)
{
    size_t held = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (matcher_holds(matcher, candidates->items[i]) && matcher_owns(matcher, candidates->items[i]))
            candidates->items[held++] = candidates->items[i];
    sort_u32(candidates->items, held);
    candidates->count = unique_u32(candidates->items, held);
}

void look_up(const struct matcher *matcher, struct workspace *workspace, const struct raw_values *rows,
             uint32_t row, uint32_t wanted, u32_array *candidates, struct ranked *ranked)
{
    struct buffer packed = {0};
    workspace->keys.count = 0;
    judge_read(matcher, workspace, rows, row, NO_RECORD, &packed, &workspace->keys);
    struct probe probe = {record_store_count(&matcher->store), (packed_record)packed.bytes};
    struct keys keys = {workspace->keys.items, workspace->keys.count};
    struct search search = {probe.record, probe.cells, keys, probe.record, false};
    index_search(&matcher->index, &matcher->store, &matcher->counts, &search, &workspace->searcher,
                 candidates);
    struct asked_name name = {0};
    if (wanted) {
        asked_name_open(&name, &matcher->model, probe.cells);
        struct wide_search wide = {&matcher->index, &matcher->store, &matcher->counts, &name, keys, wanted};
        wide_search_index(&wide, candidates);
        wide_search_scan(&wide, keys.count ? matcher->counted_end : 0, candidates);
    }
    keep_own(matcher, candidates);

    struct ranking ranking = {matcher,
                              workspace,
                              matcher->standard,
                              wanted ? RANKING_ALL : RANKING_MATCHES,
                              wanted ? wanted : UINT32_MAX,
                              probe,
                              &name};
    ranking.standard.priors = priors_of_look_up(&matcher->model, counts_population(&matcher->counts));
    ranking_run(&ranking, candidates, ranked);
    asked_name_close(&name);
    buffer_free(&packed);
}
