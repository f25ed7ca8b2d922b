#include "matching/matcher/many_pairs.h"

#define PAIRS_AT_A_TIME 128
#define LEAD ((size_t)4) /* pairs by which fetching runs ahead of the work */

struct job {
    const struct matcher *matcher;
    struct match *pairs;
    pair_task *task;
    void *context;
};

static void run_some(void *context, uint32_t thread, size_t first, size_t end)
{
    const struct job *job = context;
    const struct record_store *store = &job->matcher->store;
    struct workspace *workspace = job->matcher->workspaces[thread];
    for (size_t i = first; i < end; i++) {
        const struct match *far = &job->pairs[min_size(i + 2 * LEAD, end - 1)],
                           *near = &job->pairs[min_size(i + LEAD, end - 1)];
        record_store_prefetch_place(store, far->earlier);
        record_store_prefetch_place(store, far->later);
        record_store_prefetch(store, near->earlier);
        record_store_prefetch(store, near->later);
        struct match *pair = &job->pairs[i];
        if (i == first || pair->later != pair[-1].later)
            judge_set_later(job->matcher, workspace, probe_of_stored(job->matcher, pair->later));
        judge_set_earlier(workspace, record_store_get(store, pair->earlier));
        job->task(job->matcher, workspace, pair, i, job->context);
    }
}

void many_pairs_run(const struct matcher *matcher, struct match *pairs, size_t count, pair_task *task,
                    void *context)
{
    if (count)
        thread_pool_run(matcher->pool, count, PAIRS_AT_A_TIME, run_some,
                        &(struct job){matcher, pairs, task, context});
}

void many_pairs_of_keys(u64_array *keys, match_array *pairs)
{
    sort_u64(keys->items, keys->count);
    keys->count = unique_u64(keys->items, keys->count);
    for (size_t i = 0; i < keys->count; i++)
        array_push(pairs, {(uint32_t)keys->items[i], (uint32_t)(keys->items[i] >> 32), .kind = MATCH_NONE});
}
