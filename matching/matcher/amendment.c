#include "matching/matcher/amendment.h"

#include "common/base/numbers.h"
#include "matching/matcher/judge.h"
#include "matching/matcher/many_pairs.h"
#include "matching/matcher/partners.h"

#define SAMPLED_LINKS 8192
#define REJECTED_ONE_IN 1000
#define ADDED_ONE_IN 16
/* Two equally good models disagree on borderline links. A link is rejected only below this share of the
 * threshold. */
#define CLEARLY_BELOW 0.125

static void judge_one(const struct matcher *matcher, struct workspace *workspace, struct match *pair,
                      size_t place, void *context)
{
    (void)place, (void)context;
    struct verdict verdict;
    judge_pair(matcher, workspace, pair, &verdict);
}

/* Judges one in `step` of the kept pairs whose newest verdict is of this kind. Free the result. */
static match_array judge_kept(const struct matcher *matcher, enum match_kind kind, size_t step)
{
    match_array pairs = {0};
    for (size_t i = 0; i < matcher->kept.edges.count; i += step) {
        const struct edge *edge = &matcher->kept.edges.items[i];
        const struct match *pair = &edge->match;
        if (pair->kind == kind && matcher_holds(matcher, pair->earlier) &&
            matcher_holds(matcher, pair->later) && matcher_may_link(matcher, pair) &&
            graph_find(&matcher->kept, pair->earlier, pair->later) == edge)
            array_push(&pairs, *pair);
    }
    many_pairs_run(matcher, pairs.items, pairs.count, judge_one, NULL);
    return pairs;
}

bool amendment_will_do(const struct matcher *matcher)
{
    size_t step = matcher->link_count / SAMPLED_LINKS + 1, rejected = 0, added = 0;
    match_array links = judge_kept(matcher, MATCH_LINK, step), others = judge_kept(matcher, MATCH_NONE, step);
    for (size_t i = 0; i < links.count; i++)
        rejected += links.items[i].score < CLEARLY_BELOW * matcher->settings.threshold;
    for (size_t i = 0; i < others.count; i++)
        added += others.items[i].kind == MATCH_LINK;
    bool will_do = rejected * REJECTED_ONE_IN <= links.count && added * ADDED_ONE_IN <= links.count;
    array_free(&links);
    array_free(&others);
    return will_do;
}

void amendment_make(struct matcher *matcher, struct buffer *said)
{
    match_array others = judge_kept(matcher, MATCH_NONE, 1);
    size_t first = matcher->kept.edges.count;
    for (size_t i = 0; i < others.count; i++)
        if (others.items[i].kind == MATCH_LINK)
            matcher_keep(matcher, others.items[i]);
    for (size_t i = 0; i < others.count; i++)
        if (others.items[i].kind == MATCH_LINK)
            partners_judge(matcher, others.items[i].later, others.items[i].later + 1);
    array_free(&others);
    matcher->model.links = matcher->link_count;

    struct match begins = {.later = record_store_count(&matcher->store), .kind = MATCH_AMENDMENT_BEGINS};
    buffer_append(said, &begins, sizeof begins);
    for (size_t i = first; i < matcher->kept.edges.count; i++)
        buffer_append(said, &matcher->kept.edges.items[i].match, sizeof(struct match));
    buffer_append(said, &(struct match){.kind = MATCH_REVISION_ENDS}, sizeof(struct match));
}
