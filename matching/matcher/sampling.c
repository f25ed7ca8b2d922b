#include "matching/matcher/sampling.h"

#include "matching/compare/compare.h"
#include "matching/matcher/many_pairs.h"
#include "matching/model/learn.h"
#include "matching/profile/column_stats.h"

#define MOST_SAMPLED 40000
#define MOST_SAMPLED_CELLS 1500000
/* Of more records than this, only short stretches are fetched. */
#define MOST_FETCHED_WHOLE 65536
#define STRETCH 16

static int pick_stretch(const struct matcher *matcher, uint32_t first, uint32_t count,
                        struct raw_values *rows, struct error *error)
{
    uint32_t row = raw_values_count(rows);
    if (row_source_get(&matcher->rows, first, count, rows, error))
        return -1;
    for (uint32_t i = 0; i < count; i++)
        if (!matcher_has_live(matcher, first + i))
            raw_values_delete(rows, row + i);
    return 0;
}

/* The last one ends at `end`. */
static int pick_stretches(const struct matcher *matcher, uint32_t first, uint32_t end, uint32_t count,
                          struct raw_values *rows, struct error *error)
{
    if (end - first <= count * STRETCH)
        return pick_stretch(matcher, first, end - first, rows, error);
    for (uint64_t i = 1; i <= count; i++)
        if (pick_stretch(matcher, first + (uint32_t)(i * (end - first) / count) - STRETCH, STRETCH, rows,
                         error))
            return -1;
    return 0;
}

int sampling_pick_rows(const struct matcher *matcher, struct raw_values *rows, struct error *error)
{
    uint32_t count = record_store_count(&matcher->store);
    if (count <= MOST_FETCHED_WHOLE)
        return pick_stretch(matcher, 0, count, rows, error);
    /* A column that has only just come is filled in the newest rows alone, so those get half of the sample.
     */
    uint32_t stretches = table_stats_most_rows(matcher->model.profile.column_count) / STRETCH;
    if (matcher->novel_from >= count)
        return pick_stretches(matcher, 0, count, stretches, rows, error);
    return pick_stretches(matcher, 0, matcher->novel_from, stretches / 2, rows, error) ||
                   pick_stretches(matcher, matcher->novel_from, count, stretches / 2, rows, error)
               ? -1
               : 0;
}

/* Counts each input's records. Returns the share of all pairs of records that are of different inputs. */
static double count_inputs(const struct record_store *store, u32_array *counts)
{
    for (uint32_t record = 0; record < record_store_count(store);) {
        uint32_t input = record_store_input(store, record), end = record_store_stretch(store, record).end;
        while (counts->count <= input)
            array_push(counts, 0);
        for (; record < end; record++)
            counts->items[input] += record_is(store, record, RECORD_LIVE);
    }
    double within = 0, all = (double)store->live_count * store->live_count + 1;
    for (size_t i = 0; i < counts->count; i++)
        within += (double)counts->items[i] * counts->items[i];
    return 1 - within / all;
}

/* For how many of all the shards' kept pairs each one of the first shard's stands. */
static double pairs_per_kept(const struct matcher *matcher)
{
    size_t count = matcher->kept.edges.count, all = 0;
    for (size_t i = 0; i < count; i++)
        all += matcher_odds_of_first(matcher, matcher->kept.edges.items[i].match.earlier);
    return count ? (double)all / (double)count : 1;
}

static void compare_candidate(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                              size_t place, void *agreements)
{
    judge_compare(matcher, workspace, pair,
                  (struct agreement *)agreements + place * matcher->store.fact_count);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): it is a pair_task */
static void compare_other(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                          size_t place, void *agreements)
{
    (void)pair;
    comparer_compare(&workspace->comparer,
                     (struct agreement *)agreements + place * matcher->store.fact_count);
}

static void compare_sample(void *context, struct sample *sample, bool are_candidates)
{
    const struct matcher *matcher = context;
    many_pairs_run(matcher, sample->pairs.items, sample->pairs.count,
                   are_candidates ? compare_candidate : compare_other,
                   array_extend(&sample->agreements, sample->pairs.count * matcher->store.fact_count));
}

/* The sample takes all the pairs of some records of the smaller input, so that it has all that compete for
 * them. */
void sampling_learn(struct matcher *matcher)
{
    const struct record_store *store = &matcher->store;
    size_t count = matcher->kept.edges.count;
    size_t step = count / min_size(MOST_SAMPLED, MOST_SAMPLED_CELLS / max_u32(store->fact_count, 1)) + 1;
    u32_array sizes = {0};
    double share_across = count_inputs(store, &sizes);
    struct evidence evidence = {.records = {store, &matcher->counts, matcher->pool, compare_sample, matcher},
                                .candidates_per_sampled = (double)step * pairs_per_kept(matcher),
                                .pair_share = matcher->settings.across_inputs ? share_across : 1,
                                .one_to_one = matcher->settings.one_to_one};
    for (size_t i = 0; i < sizes.count; i++) {
        evidence.two_inputs[1] = fmax(evidence.two_inputs[1], fmin(evidence.two_inputs[0], sizes.items[i]));
        evidence.two_inputs[0] = fmax(evidence.two_inputs[0], sizes.items[i]);
    }
    for (size_t i = 0; i < count && sizes.count; i++) {
        struct match pair = matcher->kept.edges.items[i].match;
        bool earlier_leads = sizes.items[record_store_input(store, pair.earlier)] <
                             sizes.items[record_store_input(store, pair.later)];
        if (mix_u64(earlier_leads ? pair.earlier : pair.later) % step == 0 &&
            record_is_distinct(store, pair.earlier) && record_is_distinct(store, pair.later))
            array_push(&evidence.candidates.pairs, pair);
    }
    compare_sample(matcher, &evidence.candidates, true);
    model_learn(&matcher->model, &evidence);
    sample_free(&evidence.candidates);
    array_free(&sizes);
}
