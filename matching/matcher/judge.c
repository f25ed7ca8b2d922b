#include "matching/matcher/judge.h"

#include "matching/compare/compare.h"
#include "matching/facts/types/lead.h"
#include "matching/search/keyring.h"

#define MOST_RIVALS_SEEN 200 /* of a record's kept pairs, the newest */

static void add_keys(const struct matcher *matcher, uint32_t record, const struct cell *cells,
                     u32_array *keys)
{
    keyring_fill(
        &(struct keyring){&matcher->model.facts, &matcher->model.words, cells, keys, .record = record});
}

void judge_read(const struct matcher *matcher, struct workspace *workspace, const struct raw_values *rows,
                uint32_t row, uint32_t record, struct buffer *packed, u32_array *keys)
{
    const char *values[RECORD_MOST_FIELDS];
    raw_values_get(rows, row, values, matcher->model.profile.column_count);
    const struct cell *cells = normalizer_read(&workspace->normalizer, values);
    packed_append(packed, &matcher->model.facts, cells);
    if (keys)
        add_keys(matcher, record, cells, keys);
}

struct keys judge_keys(const struct matcher *matcher, struct workspace *workspace, uint32_t record)
{
    struct cell *cells = workspace->normalizer.cells;
    packed_cells(record_store_get(&matcher->store, record), matcher->store.fact_count, cells);
    workspace->keys.count = 0;
    add_keys(matcher, record, cells, &workspace->keys);
    return (struct keys){workspace->keys.items, workspace->keys.count};
}

int judge_fetch(const struct matcher *matcher, struct workspace *workspace, uint32_t record,
                struct buffer *room, struct probe *probe, struct error *error)
{
    if (matcher_holds(matcher, record)) {
        *probe = probe_of_stored(matcher, record);
        return 0;
    }
    struct raw_values row = {0};
    int result = row_source_get(&matcher->rows, record, 1, &row, error);
    if (!result && !row.live_count)
        result = error_set(error, STATUS_RETRY, "record %u has been deleted", record);
    room->size = 0;
    if (!result)
        judge_read(matcher, workspace, &row, 0, record, room, NULL);
    *probe = (struct probe){record, (packed_record)room->bytes};
    raw_values_free(&row);
    return result;
}

void judge_set_later(const struct matcher *matcher, struct workspace *workspace, struct probe later)
{
    bool is_counted =
        later.record < matcher->counted_end && record_is(&matcher->store, later.record, RECORD_COUNTED);
    comparer_set_later(&workspace->comparer, later.cells, is_counted);
}

void judge_set_earlier(struct workspace *workspace, packed_record earlier)
{
    comparer_set_earlier(&workspace->comparer, earlier);
}

static bool has_lead(const struct matcher *matcher)
{
    return matcher->model.facts.lead != NO_FACT;
}

struct match judge_measure(const struct matcher *matcher, struct workspace *workspace, uint32_t earlier,
                           uint32_t later)
{
    return (struct match){earlier, later, .kind = MATCH_NONE,
                          .similarity =
                              (uint16_t)(has_lead(matcher) ? lead_similarity(&workspace->comparer) : 0)};
}

bool judge_is_hopeless(const struct matcher *matcher, const struct match *pair)
{
    return has_lead(matcher) && lead_is_hopeless(&matcher->model.facts, pair->similarity);
}

/* The cells of a pair's two records. */
struct ends {
    packed_record earlier, later;
};

/* Copies of the two are no rivals, nor are the two themselves. */
static bool is_rival(const struct matcher *matcher, uint32_t other, struct ends ends)
{
    const struct record_store *store = &matcher->store;
    return matcher_holds(matcher, other) &&
           !packed_are_copies(record_store_get(store, other), ends.earlier, store->fact_count) &&
           !packed_are_copies(record_store_get(store, other), ends.later, store->fact_count);
}

/* The greatest similarity among the record's kept pairs with rivals, or any that the pair's own loses to. */
static uint32_t best_kept(const struct matcher *matcher, uint32_t record, struct ends ends, uint32_t own)
{
    uint32_t best = 0, seen = 0;
    GRAPH_EACH(edge, &matcher->kept, record)
    {
        if (seen++ == MOST_RIVALS_SEEN || lead_is_lost(own, best))
            break;
        if (edge->match.similarity > best && is_rival(matcher, edge_other(edge, record), ends))
            best = edge->match.similarity;
    }
    return best;
}

static struct ends ends_in(const struct workspace *workspace)
{
    return (struct ends){workspace->comparer.earlier, workspace->comparer.later};
}

void judge_compare(const struct matcher *matcher, struct workspace *workspace, const struct match *pair,
                   struct agreement *agreements)
{
    comparer_compare(&workspace->comparer, agreements);
    if (has_lead(matcher))
        agreements[matcher->model.facts.lead] = lead_agreement(
            pair->similarity, best_kept(matcher, pair->earlier, ends_in(workspace), pair->similarity),
            best_kept(matcher, pair->later, ends_in(workspace), pair->similarity));
}

static void decide(const struct standard *standard, const struct agreement *agreements, struct ends ends,
                   struct match *pair, struct verdict *verdict)
{
    verdict_reach(standard, agreements, verdict);
    bool are_copies = verdict->reason == REASON_IDENTICAL &&
                      packed_are_copies(ends.earlier, ends.later, facts_count(&standard->model->facts));
    pair->basis = verdict->reason == REASON_DECISIVE ? BASIS_FORCED
                  : are_copies                       ? BASIS_COPIES
                                                     : BASIS_WEIGHED;
    pair->score = verdict->probability;
    pair->kind = verdict->kind;
}

/* Nearly all candidates contradict each other. That matters only where a third record links them. Returns
 * whether the pair is close. */
static bool decide_candidate(const struct standard *standard, const struct agreement *agreements,
                             struct ends ends, struct match *pair)
{
    struct verdict verdict;
    decide(standard, agreements, ends, pair, &verdict);
    if (pair->kind != MATCH_LINK)
        pair->kind = MATCH_NONE;
    return verdict.is_close;
}

void judge_pair(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                struct verdict *verdict)
{
    workspace->comparisons++;
    judge_compare(matcher, workspace, pair, workspace->agreements);
    decide(&matcher->standard, workspace->agreements, ends_in(workspace), pair, verdict);
}

bool judge_candidate(const struct matcher *matcher, struct workspace *workspace, struct match *pair)
{
    workspace->comparisons++;
    if (prefilter_drops(&workspace->prefilter, &workspace->comparer))
        return false;
    judge_compare(matcher, workspace, pair, workspace->agreements);
    return decide_candidate(&matcher->standard, workspace->agreements, ends_in(workspace), pair);
}

struct match judge_probes(const struct matcher *matcher, struct workspace *workspace, struct probe earlier,
                          struct probe later, struct verdict *verdict)
{
    judge_set_later(matcher, workspace, later);
    judge_set_earlier(workspace, earlier.cells);
    struct match pair = judge_measure(matcher, workspace, earlier.record, later.record);
    judge_pair(matcher, workspace, &pair, verdict);
    return pair;
}

void judged_free(struct judged *judged)
{
    array_free(&judged->pairs);
    array_free(&judged->agreements);
}

void judge_candidates(const struct matcher *matcher, struct workspace *workspace,
                      const struct standard *standard, struct probe later, const uint32_t *candidates,
                      size_t count, bool keeps_all, struct judged *judged)
{
    if (count)
        judge_set_later(matcher, workspace, later);
    for (size_t i = 0; i < count; i++) {
        judge_set_earlier(workspace, record_store_get(&matcher->store, candidates[i]));
        struct match pair = judge_measure(matcher, workspace, candidates[i], later.record);
        if (judge_is_hopeless(matcher, &pair))
            continue;
        workspace->comparisons++;
        bool stays = keeps_all || has_lead(matcher);
        if (has_lead(matcher)) {
            comparer_compare(&workspace->comparer,
                             array_extend(&judged->agreements, matcher->store.fact_count));
        } else if (!prefilter_drops(&workspace->prefilter, &workspace->comparer)) {
            comparer_compare(&workspace->comparer, workspace->agreements);
            stays |= decide_candidate(standard, workspace->agreements, ends_in(workspace), &pair);
        }
        if (stays)
            array_push(&judged->pairs, pair);
    }
}

size_t judge_leads(const struct matcher *matcher, const struct standard *standard, struct probe later,
                   bool keeps_all, struct judged *judged, size_t first, size_t end)
{
    if (!has_lead(matcher))
        return end;
    struct match *pairs = judged->pairs.items;
    for (size_t i = first; i < end; i++) {
        struct ends ends = {record_store_get(&matcher->store, pairs[i].earlier), later.cells};
        uint32_t best = 0;
        for (size_t other = first; other < end; other++)
            if (other != i && pairs[other].similarity > best && is_rival(matcher, pairs[other].earlier, ends))
                best = pairs[other].similarity;
        judged->agreements.items[i * matcher->store.fact_count + matcher->model.facts.lead] = lead_agreement(
            pairs[i].similarity, best_kept(matcher, pairs[i].earlier, ends, pairs[i].similarity), best);
    }
    size_t kept = first;
    for (size_t i = first; i < end; i++) {
        struct ends ends = {record_store_get(&matcher->store, pairs[i].earlier), later.cells};
        if (decide_candidate(standard, judged->agreements.items + i * matcher->store.fact_count, ends,
                             &pairs[i]) ||
            keeps_all)
            pairs[kept++] = pairs[i];
    }
    return kept;
}
