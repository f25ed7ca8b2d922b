#include "matching/review/pool.h"

#include "matching/matcher/many_pairs.h"

#define MOST_CANDIDATES 50000
#define MOST_CELLS 5000000 /* features of them all */
/* The parts of a question's worth, beside the logarithm of the answer's variance. */
#define PER_SIZE 0.15  /* times the logarithm of the pairs at stake */
#define PER_REPEAT 0.8 /* times that of the decisions that its clusters have, against it */
#define PER_CHANCE 0.3 /* times a Gumbel variate */

static double bits_of(double probability)
{
    probability = fmax(1e-6, fmin(1 - 1e-6, probability));
    return log2(probability / (1 - probability));
}

/* A fraction that is the pair's own, and never 0 or 1. */
static double chance_of(uint32_t earlier, uint32_t later, uint64_t round)
{
    return ((double)(mix_u64(pair_key(earlier, later) + mix_u64(round + 1)) >> 12) + 0.5) * 0x1p-52;
}

/* Sorts as the number does, from -1000 to 1000, with a place below it. */
static uint64_t rank_key(double number, size_t place)
{
    return (uint64_t)((fmax(-1000, fmin(1000, number)) + 1000) * 1e6) << 32 | place;
}

/* The kept pairs of live records whose stored scores are nearest the threshold. */
static void find_doubtful(const struct matcher *matcher, size_t most, u64_array *pairs)
{
    const struct graph *kept = &matcher->kept;
    double threshold = bits_of(matcher->settings.threshold);
    for (size_t i = 0; i < kept->edges.count; i++) {
        struct match pair = kept->edges.items[i].match;
        if (matcher_holds(matcher, pair.earlier) && matcher_holds(matcher, pair.later) &&
            matcher_may_link(matcher, &pair))
            array_push(
                pairs,
                rank_key(fabs(bits_of(pair.score) - threshold) + chance_of(pair.earlier, pair.later, 0), i));
    }
    if (pairs->count > most)
        select_least_u64(pairs->items, pairs->count, most);
    pairs->count = min_size(pairs->count, most);
    for (size_t i = 0; i < pairs->count; i++) {
        const struct match *pair = &kept->edges.items[(uint32_t)pairs->items[i]].match;
        pairs->items[i] = pair_key(pair->earlier, pair->later);
    }
}

static const float *features_of(const struct pool *pool, size_t place)
{
    return pool->features.items + place * pool->size;
}

static int total_of(const struct pool *pool, const struct correction *correction, size_t place)
{
    const float *features = features_of(pool, place);
    int total = (int)lroundf(features[FEATURE_TOTAL] * 10 * BIT);
    return total + (total < CORRECTED_FROM ? 0 : correction_apply(correction, features, pool->size));
}

static void describe_pair(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                          size_t place, void *context)
{
    struct pool *pool = context;
    struct verdict verdict;
    *pair = judge_measure(matcher, workspace, pair->earlier, pair->later);
    judge_pair(matcher, workspace, pair, &verdict);
    example_describe(matcher, workspace, &verdict, pool->features.items + place * pool->size);
    int total = total_of(pool, &matcher->model.correction, place);
    pool->candidates.items[place] =
        (struct candidate){pair->earlier,
                           pair->later,
                           total,
                           total,
                           verdict.reason == REASON_WEIGHTS && total >= CORRECTED_FROM,
                           example_is_doubtful(&verdict)};
}

/* Keeps those that may be asked about, and those that are decided. */
static void add_candidates(struct pool *pool, const struct matcher *matcher, u64_array *keys)
{
    match_array pairs = {0};
    many_pairs_of_keys(keys, &pairs);
    struct candidate *candidates = array_reserve(&pool->candidates, pairs.count);
    (void)array_reserve(&pool->features, pairs.count * pool->size);
    many_pairs_run(matcher, pairs.items, pairs.count, describe_pair, pool);
    for (size_t i = 0; i < pairs.count; i++) {
        if (!candidates[i].may_be_asked &&
            !ledger_find(&pool->decisions, candidates[i].earlier, candidates[i].later))
            continue;
        memmove(array_extend(&pool->features, pool->size), features_of(pool, i), pool->size * sizeof(float));
        candidates[pool->candidates.count++] = candidates[i];
    }
    array_free(&pairs);
}

static int by_pair(const void *key, const void *item)
{
    const struct candidate *x = key, *y = item;
    uint64_t first = pair_key(x->earlier, x->later), second = pair_key(y->earlier, y->later);
    return (first > second) - (first < second);
}

void pool_open(struct pool *pool, const struct matcher *matcher, struct ledger *decisions,
               u32_array *clusters, const struct audit *audit)
{
    *pool = (struct pool){.size = correction_size(matcher->store.fact_count),
                          .threshold = matcher->settings.threshold,
                          .clusters = *clusters,
                          .decisions = *decisions};
    *clusters = (u32_array){0};
    *decisions = (struct ledger){0};
    size_t records = pool->clusters.count;
    memset(array_extend(&pool->sizes, records), 0, records * sizeof *pool->sizes.items);
    for (size_t record = 0; record < records; record++)
        pool->sizes.items[pool->clusters.items[record]]++;

    u64_array pairs = {0};
    decision_array answers = {0};
    find_doubtful(matcher, min_size(MOST_CANDIDATES, MOST_CELLS / pool->size), &pairs);
    fit_examples_find_answers(matcher, &pool->decisions, &answers);
    for (size_t i = 0; i < answers.count; i++)
        array_push(&pairs, pair_key(answers.items[i].earlier, answers.items[i].later));
    add_candidates(pool, matcher, &pairs);
    array_free(&pairs);
    array_free(&answers);
    fit_examples_of_anchors(&pool->anchors, matcher);

    for (size_t i = 0; i < audit->handed_out && pool->candidates.count; i++) {
        struct candidate key = {.earlier = audit->draws.items[i].earlier,
                                .later = audit->draws.items[i].later};
        struct candidate *drawn =
            bsearch(&key, pool->candidates.items, pool->candidates.count, sizeof key, by_pair);
        if (drawn)
            drawn->may_be_asked = false;
    }
    pool_learn(pool);
}

void pool_close(struct pool *pool)
{
    array_free(&pool->candidates);
    array_free(&pool->features);
    array_free(&pool->clusters);
    array_free(&pool->sizes);
    ledger_free(&pool->decisions);
    fit_examples_free(&pool->anchors);
    free(pool->correction.weights);
}

void pool_learn(struct pool *pool)
{
    example_array examples = {0};
    struct candidate *candidates = pool->candidates.items;
    for (size_t i = 0; i < pool->candidates.count; i++) {
        const struct decision *decision =
            ledger_find(&pool->decisions, candidates[i].earlier, candidates[i].later);
        if (decision && decision_may_teach(decision))
            array_push(&examples, {features_of(pool, i), decision, candidates[i].is_doubtful});
    }
    correction_fit(&pool->correction, &examples, fit_examples_count_unanswered(&pool->decisions),
                   &pool->anchors.list, pool->size);
    array_free(&examples);
    for (size_t i = 0; i < pool->candidates.count; i++)
        candidates[i].total = total_of(pool, &pool->correction, i);
}

static double worth_of(const struct pool *pool, const struct candidate *candidate, const uint32_t *decided)
{
    uint32_t a = pool->clusters.items[candidate->earlier], b = pool->clusters.items[candidate->later];
    double distance =
        CORRECTION_LOGITS_PER_BIT * fabs((double)candidate->total / BIT - bits_of(pool->threshold));
    double at_stake = a == b ? pool->sizes.items[a] - 1 : (double)pool->sizes.items[a] * pool->sizes.items[b];
    double chance = chance_of(candidate->earlier, candidate->later, pool->correction.answers);
    return -distance - 2 * log1p(exp(-distance)) + PER_SIZE * log(at_stake) -
           PER_REPEAT * log1p(decided[a] + decided[b]) - PER_CHANCE * log(-log(chance));
}

/* Which records the decisions have settled so far. `groups` are the clusters with those merged that are
 * decided to be the same, as they will be when the decisions are stored. */
struct settled {
    uint32_t *groups;  /* by cluster: another of its group plus one, or 0 */
    uint32_t *decided; /* by cluster: how many ends of decisions it has */
    bool *is_taken;    /* by group: a chosen question touches it */
    u32_array apart;   /* the groups of each `different`, two by two */
};

static uint32_t group_of(const struct pool *pool, const struct settled *settled, uint32_t record)
{
    uint32_t group = pool->clusters.items[record];
    while (settled->groups[group])
        group = settled->groups[group] - 1;
    return group;
}

static void settle(const struct pool *pool, struct settled *settled)
{
    size_t records = pool->clusters.count + 1;
    *settled =
        (struct settled){memory_zeroed(records, sizeof(uint32_t)), memory_zeroed(records, sizeof(uint32_t)),
                         .is_taken = memory_zeroed(records, sizeof(bool))};
    const decision_array *decisions = &pool->decisions.decisions;
    for (const struct decision *each = decisions->items; each < decisions->items + decisions->count; each++) {
        uint32_t a = group_of(pool, settled, each->earlier), b = group_of(pool, settled, each->later);
        settled->decided[pool->clusters.items[each->earlier]] += each->answer != ANSWER_NONE;
        settled->decided[pool->clusters.items[each->later]] += each->answer != ANSWER_NONE;
        if (each->answer == ANSWER_SAME && a != b)
            settled->groups[b] = a + 1;
    }
    for (const struct decision *each = decisions->items; each < decisions->items + decisions->count; each++)
        if (each->answer == ANSWER_DIFFERENT) {
            array_push(&settled->apart, group_of(pool, settled, each->earlier));
            array_push(&settled->apart, group_of(pool, settled, each->later));
        }
}

/* Between two clusters that have been joined or parted by a decision, one more answer would change nothing.
 */
static bool is_open(struct pool *pool, const struct settled *settled, const struct candidate *candidate)
{
    uint32_t a = group_of(pool, settled, candidate->earlier), b = group_of(pool, settled, candidate->later);
    if (settled->is_taken[a] || settled->is_taken[b] ||
        (a == b && pool->clusters.items[candidate->earlier] != pool->clusters.items[candidate->later]))
        return false;
    for (size_t i = 0; i < settled->apart.count && a != b; i++)
        if (settled->apart.items[i] == a && settled->apart.items[i ^ 1] == b)
            return false;
    return !ledger_find(&pool->decisions, candidate->earlier, candidate->later) &&
           ledger_implies(&pool->decisions, candidate->earlier, candidate->later, NULL) == ANSWER_NONE;
}

void pool_choose(struct pool *pool, size_t count, u32_array *chosen)
{
    struct settled settled;
    settle(pool, &settled);
    u64_array ranked = {0};
    for (size_t i = 0; i < pool->candidates.count; i++)
        if (pool->candidates.items[i].may_be_asked)
            array_push(&ranked, rank_key(-worth_of(pool, &pool->candidates.items[i], settled.decided), i));
    sort_u64(ranked.items, ranked.count);
    for (size_t i = 0; i < ranked.count && count; i++) {
        const struct candidate *candidate = &pool->candidates.items[(uint32_t)ranked.items[i]];
        if (!is_open(pool, &settled, candidate))
            continue;
        settled.is_taken[group_of(pool, &settled, candidate->earlier)] = true;
        settled.is_taken[group_of(pool, &settled, candidate->later)] = true;
        array_push(chosen, (uint32_t)ranked.items[i]);
        count--;
    }
    array_free(&ranked);
    free(settled.groups);
    free(settled.decided);
    free(settled.is_taken);
    array_free(&settled.apart);
}

void pool_narrow(struct pool *pool, size_t count, u32_array *kept)
{
    u64_array ranked = {0};
    for (size_t i = 0; i < pool->candidates.count; i++)
        if (pool->candidates.items[i].may_be_asked)
            array_push(
                &ranked,
                rank_key(fabs((double)pool->candidates.items[i].total / BIT - bits_of(pool->threshold)), i));
    sort_u64(ranked.items, ranked.count);
    for (size_t i = 0; i < ranked.count; i++)
        if (i < count)
            array_push(kept, (uint32_t)ranked.items[i]);
        else
            pool->candidates.items[(uint32_t)ranked.items[i]].may_be_asked = false;
    array_free(&ranked);
}

struct review_effect pool_effect(const struct pool *pool)
{
    struct review_effect effect = {.answers = pool->correction.answers};
    double threshold = bits_of(pool->threshold) * BIT;
    for (size_t i = 0; i < pool->candidates.count; i++) {
        const struct candidate *candidate = &pool->candidates.items[i];
        bool was = candidate->stored_total >= threshold, is = candidate->total >= threshold;
        effect.linked += is && !was;
        effect.unlinked += was && !is;
    }
    return effect;
}
