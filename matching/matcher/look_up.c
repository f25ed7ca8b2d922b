#include "matching/matcher/look_up.h"

#include "matching/matcher/judge.h"

static void keep_held(const struct matcher *matcher, u32_array *candidates)
{
    size_t held = 0;
    for (size_t i = 0; i < candidates->count; i++)
        if (matcher_holds(matcher, candidates->items[i]))
            candidates->items[held++] = candidates->items[i];
    sort_u32(candidates->items, held);
    candidates->count = unique_u32(candidates->items, held);
}

void look_up(const struct matcher *matcher, struct workspace *workspace, const struct raw_values *rows,
             uint32_t row, uint32_t number, u32_array *candidates, match_array *links)
{
    struct buffer packed = {0};
    workspace->keys.count = 0;
    judge_read(matcher, workspace, rows, row, &packed, &workspace->keys);
    struct probe probe = {record_store_count(&matcher->store), (packed_record)packed.bytes};
    struct search search = {
        probe.record, probe.cells, {workspace->keys.items, workspace->keys.count}, probe.record, false};
    index_search(&matcher->index, &matcher->store, &matcher->counts, &search, &workspace->searcher,
                 candidates);
    keep_held(matcher, candidates);

    struct standard standard = matcher->standard;
    standard.priors = priors_of_look_up(&matcher->model, counts_population(&matcher->counts));
    struct judged judged = {0};
    judge_candidates(matcher, workspace, &standard, probe, candidates->items, candidates->count, false,
                     &judged);
    size_t count = judge_leads(matcher, &standard, probe, false, &judged, 0, judged.pairs.count);
    for (size_t i = 0; i < count; i++) {
        judged.pairs.items[i].later = number;
        if (judged.pairs.items[i].kind == MATCH_LINK)
            array_push(links, judged.pairs.items[i]);
    }
    judged_free(&judged);
    buffer_free(&packed);
}
