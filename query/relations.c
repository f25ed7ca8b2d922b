#include "query/relations.h"

#include "matching/relations/households.h"
#include "query/stored_model.h"
#include "redis/decisions.h"
#include "redis/rows.h"

#define POSSIBLE_FROM 0.1 /* of the threshold */
#define MOST_POSSIBLE 5   /* matches of a cluster with earlier ones */

struct relation_finder {
    struct model model;
    bool has_model;
    struct address_book book;
    uint32_t records_read;
};

struct relation_finder *relation_finder_open(struct store *store, const struct state *state, uint32_t threads,
                                             struct error *error)
{
    struct relation_finder *finder = memory_zeroed(1, sizeof *finder);
    model_open(&finder->model, &state->schema);
    if (stored_model_find(store, NULL, &finder->model, &finder->has_model, error)) {
        relation_finder_close(finder);
        return NULL;
    }
    if (finder->has_model)
        address_book_open(&finder->book, &finder->model, threads);
    return finder;
}

void relation_finder_close(struct relation_finder *finder)
{
    if (!finder)
        return;
    if (finder->book.model)
        address_book_close(&finder->book);
    model_close(&finder->model);
    free(finder);
}

static int read_record(void *context, const struct record *record, struct error *error)
{
    (void)error;
    struct relation_finder *finder = context;
    address_book_add(&finder->book, record);
    finder->records_read++;
    return 0;
}

struct near_misses {
    const u32_array *clusters;
    double least_score;
    relation_array *relations;
};

/* A link whose records are in two clusters is a possible match too. */
static int take_pair(void *context, const struct match *pair, struct error *error)
{
    (void)error;
    const struct near_misses *misses = context;
    if (!(pair->score >= misses->least_score && pair->score > 0) || pair->kind == MATCH_CANNOT_LINK)
        return 0;
    uint32_t a = misses->clusters->items[pair->earlier], b = misses->clusters->items[pair->later];
    if (a != b && a != NO_RECORD && b != NO_RECORD)
        relations_add(misses->relations, a, b, RELATION_POSSIBLE_MATCH, pair->score);
    return 0;
}

static int by_clusters(const void *a, const void *b)
{
    const struct relation *x = a, *y = b;
    if (x->a != y->a || x->b != y->b)
        return pair_key(x->b, x->a) < pair_key(y->b, y->a) ? -1 : 1;
    return x->kind != y->kind ? (int)x->kind - (int)y->kind : (x->score < y->score) - (x->score > y->score);
}

/* Keeps the best of each kind for each two clusters, where a household outranks a shared address. */
static void drop_repeats(relation_array *relations)
{
    array_sort(relations, by_clusters);
    size_t count = 0;
    for (size_t i = 0; i < relations->count; i++) {
        const struct relation *relation = &relations->items[i],
                              *last = count ? &relations->items[count - 1] : NULL;
        if (!last || last->a != relation->a || last->b != relation->b ||
            (last->kind == RELATION_POSSIBLE_MATCH && relation->kind != last->kind))
            relations->items[count++] = *relation;
    }
    relations->count = count;
}

/* Fills in the pair_key of each two clusters that someone has decided to be different, ascending. */
static int list_decided(struct store *store, const u32_array *clusters, u64_array *decided,
                        struct error *error)
{
    struct ledger ledger = {0};
    int result = decisions_load(store, clusters->count, &ledger, error);
    for (size_t i = 0; !result && i < ledger.decisions.count; i++) {
        const struct decision *decision = &ledger.decisions.items[i];
        if (decision->answer != ANSWER_DIFFERENT)
            continue;
        uint32_t a = clusters->items[decision->earlier], b = clusters->items[decision->later];
        array_push(decided, pair_key(min_u32(a, b), max_u32(a, b)));
    }
    sort_u64(decided->items, decided->count);
    ledger_free(&ledger);
    return result;
}

static int by_later_then_best(const void *a, const void *b)
{
    const struct relation *x = a, *y = b;
    if (x->b != y->b)
        return x->b < y->b ? -1 : 1;
    return x->score != y->score ? (x->score < y->score) - (x->score > y->score)
                                : (x->a > y->a) - (x->a < y->a);
}

static void keep_best_undecided(relation_array *relations, const u64_array *decided)
{
    array_sort(relations, by_later_then_best);
    size_t count = 0;
    for (size_t i = 0; i < relations->count; i++) {
        struct relation relation = relations->items[i];
        uint64_t key = pair_key(relation.a, relation.b);
        size_t place = count_below_u64(decided->items, decided->count, key);
        if ((place >= decided->count || decided->items[place] != key) &&
            (count < MOST_POSSIBLE || relations->items[count - MOST_POSSIBLE].b != relation.b))
            relations->items[count++] = relation;
    }
    relations->count = count;
}

static int find_possible_matches(struct store *store, const struct state *state, const u32_array *clusters,
                                 relation_array *relations, struct error *error)
{
    struct near_misses misses = {clusters, POSSIBLE_FROM * stored_threshold(state), relations};
    u64_array decided = {0};
    bool failed = rows_each_match(store, KEY_CANDIDATES, clusters->count, take_pair, &misses, error) ||
                  rows_each_match(store, KEY_REJECTED_LINKS, clusters->count, take_pair, &misses, error) ||
                  list_decided(store, clusters, &decided, error);
    drop_repeats(relations);
    keep_best_undecided(relations, &decided);
    array_free(&decided);
    return failed ? -1 : 0;
}

int relation_finder_find(struct relation_finder *finder, struct store *store, const struct state *state,
                         const u32_array *oldest, const bool *is_dead, relation_array *relations,
                         struct error *error)
{
    relations->count = 0;
    if (finder->book.has_streets && finder->records_read < oldest->count &&
        rows_each_record(store, &state->schema, finder->records_read, oldest->count - finder->records_read,
                         read_record, finder, error))
        return -1;
    address_book_flush(&finder->book);
    u32_array clusters = {0};
    for (size_t record = 0; record < oldest->count; record++)
        array_push(&clusters, is_dead[record] ? NO_RECORD : oldest->items[record]);
    int result = find_possible_matches(store, state, &clusters, relations, error);
    households_find(&finder->book, &clusters, relations);
    drop_repeats(relations);
    array_free(&clusters);
    return result;
}
