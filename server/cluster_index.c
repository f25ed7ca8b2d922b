#include "server/cluster_index.h"

#include <math.h>

#include "redis/ages.h"
#include "redis/cluster_ids.h"
#include "redis/clusters.h"
#include "redis/decisions.h"
#include "redis/rows.h"

struct loading {
    struct cluster_index *cluster_index;
    const bool *is_dead;
};

static int take_link(void *context, const struct match *link, struct error *error)
{
    (void)error;
    const struct loading *loading = context;
    struct cluster_index *cluster_index = loading->cluster_index;
    uint32_t oldest = cluster_index->oldest.items[link->earlier];
    if (loading->is_dead[link->earlier] || loading->is_dead[link->later] ||
        cluster_index->oldest.items[link->later] != oldest)
        return 0;
    array_push(&cluster_index->links, *link);
    return 0;
}

static void chain_members(struct cluster_index *cluster_index, const struct ages *ages, const bool *is_dead)
{
    size_t count = cluster_index->oldest.count;
    uint32_t *next = array_extend(&cluster_index->next, count),
             *sizes = array_extend(&cluster_index->sizes, count);
    u64_array younger = {0};
    for (uint32_t record = 0; record < count; record++) {
        bool is_oldest = cluster_index->oldest.items[record] == record;
        next[record] = NO_RECORD;
        sizes[record] = is_oldest && !is_dead[record];
        if (!is_oldest && !is_dead[record])
            array_push(&younger, (uint64_t)ages_of(ages, record) << 32 | record);
    }
    sort_u64(younger.items, younger.count);
    while (younger.count) {
        uint32_t record = (uint32_t)younger.items[--younger.count],
                 oldest = cluster_index->oldest.items[record];
        next[record] = next[oldest];
        next[oldest] = record;
        sizes[oldest]++;
    }
    array_free(&younger);
}

static int largest_first(const void *a, const void *b)
{
    const struct cluster_index_entry *x = a, *y = b;
    if (x->size != y->size)
        return x->size > y->size ? -1 : 1;
    return (x->oldest > y->oldest) - (x->oldest < y->oldest);
}

static int most_doubtful_first(const void *a, const void *b)
{
    const struct cluster_index_entry *x = a, *y = b;
    if (x->weakest != y->weakest)
        return x->weakest < y->weakest ? -1 : 1;
    return largest_first(a, b);
}

static int strongest_first(const void *a, const void *b)
{
    const struct match *x = a, *y = b;
    return (x->score < y->score) - (x->score > y->score);
}

/* Returns false if the two were joined already. `parents` has, by record, another of its group plus one, or
 * 0. */
static bool join(uint32_t *parents, uint32_t a, uint32_t b)
{
    uint32_t roots[] = {a, b};
    for (uint32_t *root = roots; root < roots + COUNT_OF(roots); root++)
        for (uint32_t parent; (parent = parents[*root]); *root = parent - 1)
            parents[*root] = parents[parent - 1] ? parents[parent - 1] : parent;
    if (roots[0] != roots[1])
        parents[roots[1]] = roots[0] + 1;
    return roots[0] != roots[1];
}

/* Gives, at each cluster's oldest record, the score of the weakest link that the cluster needs. A weak link
 * between records that stronger ones or decisions join anyway is no cause for doubt. So the links are taken
 * strongest first, as in Kruskal's algorithm, and the last that joins anything counts. */
static double *find_weakest(struct cluster_index *cluster_index)
{
    size_t count = cluster_index->oldest.count;
    double *weakest = memory_zeroed(count + 1, sizeof *weakest);
    uint32_t *parents = memory_zeroed(count + 1, sizeof *parents);
    for (size_t record = 0; record < count; record++)
        weakest[record] = INFINITY;
    for (size_t i = 0; i < cluster_index->decisions.decisions.count; i++) {
        const struct decision *decision = &cluster_index->decisions.decisions.items[i];
        if (decision->answer == ANSWER_SAME)
            join(parents, decision->earlier, decision->later);
    }
    array_sort(&cluster_index->links, strongest_first);
    for (size_t i = 0; i < cluster_index->links.count; i++) {
        const struct match *link = &cluster_index->links.items[i];
        if (join(parents, link->earlier, link->later))
            weakest[cluster_index->oldest.items[link->earlier]] = link->score;
    }
    free(parents);
    return weakest;
}

static int list_clusters(struct cluster_index *cluster_index, struct store *store, const bool *is_dead,
                         struct error *error)
{
    size_t count = cluster_index->oldest.count;
    int result =
        rows_each_match(store, KEY_PAIRS, count, take_link, &(struct loading){cluster_index, is_dead}, error);
    double *weakest = find_weakest(cluster_index);
    for (uint32_t record = 0; record < count; record++) {
        struct cluster_index_entry entry = {record, cluster_index->sizes.items[record], weakest[record]};
        if (entry.size < 2)
            continue;
        array_push(&cluster_index->by_size, entry);
        array_push(&cluster_index->by_doubt, entry);
    }
    array_sort(&cluster_index->by_size, largest_first);
    array_sort(&cluster_index->by_doubt, most_doubtful_first);
    free(weakest);
    return result;
}

int cluster_index_load(struct cluster_index *cluster_index, struct store *store, const struct state *state,
                       const struct record_search *search, struct error *error)
{
    *cluster_index = (struct cluster_index){.last_id = state->last_id};
    struct ages ages = {0};
    bool failed = clusters_load(store, state->records, &cluster_index->oldest, error) ||
                  (state->has_stable_ids &&
                   cluster_ids_load(store, state->records, &cluster_index->stable_ids, error)) ||
                  ages_load(store, &ages, error) ||
                  decisions_load(store, state->records, &cluster_index->decisions, error);
    if (!failed)
        chain_members(cluster_index, &ages, search->is_dead.items);
    ages_free(&ages);
    return failed ? -1 : list_clusters(cluster_index, store, search->is_dead.items, error);
}

void cluster_index_free(struct cluster_index *cluster_index)
{
    array_free(&cluster_index->oldest);
    array_free(&cluster_index->next);
    array_free(&cluster_index->sizes);
    array_free(&cluster_index->links);
    array_free(&cluster_index->by_size);
    array_free(&cluster_index->by_doubt);
    ledger_free(&cluster_index->decisions);
    array_free(&cluster_index->stable_ids);
}

json_t *cluster_index_id(const struct cluster_index *cluster_index, uint32_t oldest, const char *oldest_id)
{
    const u64_array *ids = &cluster_index->stable_ids;
    return json_string(ids->count ? cluster_id_format(ids->items[oldest]).text : oldest_id);
}

uint32_t cluster_index_find(const struct cluster_index *cluster_index, uint64_t id)
{
    for (uint32_t record = 0; record < cluster_index->stable_ids.count; record++)
        if (cluster_index->stable_ids.items[record] == id && cluster_index->sizes.items[record])
            return record;
    return NO_RECORD;
}

static int by_pair_then_score(const void *a, const void *b)
{
    const struct match *x = a, *y = b;
    uint64_t x_key = pair_key(x->earlier, x->later), y_key = pair_key(y->earlier, y->later);
    return x_key != y_key ? (x_key > y_key) - (x_key < y_key) : (x->score > y->score) - (x->score < y->score);
}

static int weakest_first(const void *a, const void *b)
{
    const struct match *x = a, *y = b;
    return x->score != y->score ? (x->score > y->score) - (x->score < y->score) : by_pair_then_score(a, b);
}

void cluster_index_links(const struct cluster_index *cluster_index, uint32_t oldest, match_array *links)
{
    match_array all = {0};
    for (size_t i = 0; i < cluster_index->links.count; i++)
        if (cluster_index->oldest.items[cluster_index->links.items[i].earlier] == oldest)
            array_push(&all, cluster_index->links.items[i]);
    for (size_t i = 0; i < cluster_index->decisions.decisions.count; i++) {
        const struct decision *decision = &cluster_index->decisions.decisions.items[i];
        if (decision->answer == ANSWER_SAME && cluster_index->oldest.items[decision->earlier] == oldest)
            array_push(&all, {decision->earlier, decision->later, 1, MATCH_LINK, .basis = BASIS_FORCED});
    }
    array_sort(&all, by_pair_then_score);
    for (const struct match *link = all.items; link && link < all.items + all.count; link++)
        if (link == all.items || link->earlier != link[-1].earlier || link->later != link[-1].later)
            array_push(links, *link);
    array_sort(links, weakest_first);
    array_free(&all);
}
