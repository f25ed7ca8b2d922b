#include "matching/review/fit_examples.h"

#include "matching/matcher/many_pairs.h"

#define SURE_FROM (8 * BIT) /* either way from 0 */
#define MOST_ANCHORS 100    /* on each side */
#define MOST_TRIED 4000     /* pairs, in search of anchors */

#define FEWEST_IN_A_FILE 20 /* answers of one moment, for them to be dropped by themselves */
#define FAIR_SHARE 4        /* one in this many */

void fit_examples_free(struct fit_examples *examples)
{
    array_free(&examples->list);
    free(examples->features);
}

void example_describe(const struct matcher *matcher, const struct workspace *workspace,
                      const struct verdict *verdict, float *features)
{
    correction_describe(&matcher->model.facts, workspace->agreements, verdict->weighing.facts,
                        verdict->weighing.total, features);
}

void fit_examples_find_answers(const struct matcher *matcher, const struct ledger *decisions,
                               decision_array *answers)
{
    for (size_t i = 0; i < decisions->decisions.count; i++) {
        const struct decision *decision = &decisions->decisions.items[i];
        if (decision_may_teach(decision) && matcher_has_live(matcher, decision->earlier) &&
            matcher_has_live(matcher, decision->later))
            array_push(answers, *decision);
    }
    array_sort(answers, decisions_by_pair);
}

size_t fit_examples_count_unanswered(const struct ledger *decisions)
{
    size_t count = 0;
    for (size_t i = 0; i < decisions->decisions.count; i++) {
        const struct decision *decision = &decisions->decisions.items[i];
        count += decision->purpose == PURPOSE_REVIEW && !decision_binds(decision);
    }
    return count;
}

/* A shard fetches the records that only others hold, since the model must learn from every answer. */
int fit_examples_of_answers(struct fit_examples *examples, const struct matcher *matcher,
                            const decision_array *answers, struct error *error)
{
    struct workspace *workspace = matcher->workspaces[0];
    uint32_t size = correction_size(matcher->store.fact_count);
    examples->features = memory_zeroed(answers->count * size + 1, sizeof *examples->features);
    struct buffer rooms[2] = {0};
    size_t i = 0;
    for (; i < answers->count; i++) {
        const struct decision *answer = &answers->items[i];
        struct probe earlier, later;
        struct verdict verdict;
        rooms[0].size = rooms[1].size = 0;
        if (judge_fetch(matcher, workspace, answer->earlier, &rooms[0], &earlier, error) ||
            judge_fetch(matcher, workspace, answer->later, &rooms[1], &later, error))
            break;
        judge_probes(matcher, workspace, earlier, later, &verdict);
        example_describe(matcher, workspace, &verdict, examples->features + i * size);
        array_push(&examples->list, {examples->features + i * size, answer, example_is_doubtful(&verdict)});
    }
    buffer_free(&rooms[0]);
    buffer_free(&rooms[1]);
    return i < answers->count ? -1 : 0;
}

/* The kept pairs with the least hashes, in the order of those. Each is its hash above its place. */
static void draw_pairs(const struct matcher *matcher, u64_array *drawn)
{
    for (size_t i = 0; i < matcher->kept.edges.count; i++) {
        const struct match *pair = &matcher->kept.edges.items[i].match;
        if (matcher_holds(matcher, pair->earlier) && matcher_holds(matcher, pair->later) &&
            matcher_may_link(matcher, pair))
            array_push(drawn, mix_u64(pair_key(pair->earlier, pair->later)) << 32 | i);
    }
    if (drawn->count > MOST_TRIED)
        select_least_u64(drawn->items, drawn->count, MOST_TRIED);
    drawn->count = min_size(drawn->count, MOST_TRIED);
    sort_u64(drawn->items, drawn->count);
}

void fit_examples_of_anchors(struct fit_examples *anchors, const struct matcher *matcher)
{
    struct workspace *workspace = matcher->workspaces[0];
    uint32_t size = correction_size(matcher->store.fact_count);
    anchors->features = memory_zeroed((size_t)2 * MOST_ANCHORS * size, sizeof *anchors->features);
    u64_array drawn = {0};
    draw_pairs(matcher, &drawn);
    size_t of_side[2] = {0};
    for (size_t i = 0; i < drawn.count && anchors->list.count < (size_t)2 * MOST_ANCHORS; i++) {
        if (i && drawn.items[i] >> 32 == drawn.items[i - 1] >> 32)
            continue; /* a pair may be kept twice */
        const struct match *pair = &matcher->kept.edges.items[(uint32_t)drawn.items[i]].match;
        struct verdict verdict;
        judge_probes(matcher, workspace, probe_of_stored(matcher, pair->earlier),
                     probe_of_stored(matcher, pair->later), &verdict);
        int total = verdict.weighing.total;
        if (!example_is_doubtful(&verdict) || abs(total) < SURE_FROM || of_side[total > 0] == MOST_ANCHORS)
            continue;
        of_side[total > 0]++;
        float *features = anchors->features + anchors->list.count * size;
        example_describe(matcher, workspace, &verdict, features);
        array_push(&anchors->list, {.features = features});
    }
    array_free(&drawn);
}

static int by_moment(const void *a, const void *b)
{
    const struct decision *x = ((const struct example *)a)->decision,
                          *y = ((const struct example *)b)->decision;
    return x->time != y->time ? (x->time < y->time ? -1 : 1) : strcmp(x->by, y->by);
}

static int by_pair(const void *a, const void *b)
{
    return decisions_by_pair(((const struct example *)a)->decision, ((const struct example *)b)->decision);
}

/* Some unverified answers that stand side by side. */
struct group {
    size_t first, count;
    size_t same, different; /* of those about doubtful pairs */
};

static struct group group_of(const example_array *answers, size_t first, size_t end)
{
    struct group group = {.first = first, .count = end - first};
    for (const struct example *each = answers->items + first; each < answers->items + end; each++)
        *(each->decision->answer == ANSWER_SAME ? &group.same : &group.different) += each->is_doubtful;
    return group;
}

static bool is_mixed(struct group group)
{
    return min_size(group.same, group.different) * FAIR_SHARE >= group.count;
}

static int largest_first(const void *a, const void *b)
{
    const struct group *x = a, *y = b;
    return x->count != y->count ? (x->count > y->count ? -1 : 1)
                                : (x->first > y->first) - (x->first < y->first);
}

/* Clears `is_doubtful` in the one-sided files, largest first, until the rest is mixed. Returns whether it is.
 */
static bool drop_one_sided_files(example_array *unverified)
{
    ARRAY(struct group) files = {0};
    array_sort(unverified, by_moment);
    for (size_t first = 0, end = 0; first < unverified->count; first = end) {
        while (end < unverified->count && !by_moment(&unverified->items[first], &unverified->items[end]))
            end++;
        struct group file = group_of(unverified, first, end);
        if (file.count >= FEWEST_IN_A_FILE && !is_mixed(file))
            array_push(&files, file);
    }
    array_sort(&files, largest_first);
    struct group rest = group_of(unverified, 0, unverified->count);
    for (size_t i = 0; i < files.count && !is_mixed(rest); i++) {
        struct group file = files.items[i];
        rest = (struct group){0, rest.count - file.count, rest.same - file.same,
                              rest.different - file.different};
        for (size_t j = file.first; j < file.first + file.count; j++)
            unverified->items[j].is_doubtful = false;
    }
    array_free(&files);
    return is_mixed(rest);
}

void fit_examples_drop_one_sided(example_array *answers)
{
    example_array unverified = {0};
    size_t verified = 0;
    for (size_t i = 0; i < answers->count; i++)
        if (answers->items[i].decision->purpose == PURPOSE_UNVERIFIED)
            array_push(&unverified, answers->items[i]);
        else
            answers->items[verified++] = answers->items[i];
    answers->count = verified;
    if (unverified.count && drop_one_sided_files(&unverified))
        for (size_t i = 0; i < unverified.count; i++)
            if (unverified.items[i].is_doubtful)
                array_push(answers, unverified.items[i]);
    array_sort(answers, by_pair);
    array_free(&unverified);
}
