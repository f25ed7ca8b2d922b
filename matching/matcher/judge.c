#include "matching/matcher/judge.h"

#include "common/base/heartbeat.h"
#include "matching/compare/compare.h"

#define MOST_RIVALS_SEEN 200 /* of a record's kept pairs, the newest */
#define CLEAR_LEAD 120       /* thousandths */
#define TIE 40
#define MOST_PARTNERS 5
#define LEAST_FOR_A_GLANCE 0.01
#define LEAST_SIMILARITY 150

static bool needs_similarity(const struct matcher *matcher)
{
    return matcher->has_model && matcher->model.facts.single[FACT_LEAD] != NO_FACT;
}

struct match judge_prepare(const struct matcher *matcher, uint32_t a, uint32_t b)
{
    struct match pair = {min_u32(a, b), max_u32(a, b), 0, .kind = MATCH_NONE};
    if (needs_similarity(matcher))
        pair.similarity =
            (uint16_t)compare_wholes(&matcher->records, &matcher->model.words, pair.earlier, pair.later);
    return pair;
}

/* An organisation may go by another name and still have its phone and its address. */
static bool is_hopeless(const struct matcher *matcher, struct match pair)
{
    const struct facts *facts = &matcher->model.facts;
    return needs_similarity(matcher) && facts->single[FACT_WHOLE] != NO_FACT &&
           facts_find(facts, FACT_DECISIVE) == NO_FACT && facts_find(facts, FACT_ID) == NO_FACT &&
           pair.similarity < LEAST_SIMILARITY;
}

void judge_consider(struct matcher *matcher, uint32_t a, uint32_t b)
{
    if (!matcher_owns(matcher, min_u32(a, b)))
        return;
    if (needs_similarity(matcher))
        records_count_last(&matcher->records);
    struct match pair = judge_prepare(matcher, a, b);
    if (!is_hopeless(matcher, pair))
        graph_add(&matcher->kept, pair);
}

/* By how much the pair is more alike than the record is with any other. Copies of the two are no rivals. */
static int lead_at(const struct matcher *matcher, struct match pair, uint32_t record)
{
    const struct records *records = &matcher->records;
    uint32_t best = 0, seen = 0;
    GRAPH_EACH(edge, &matcher->kept, record)
    {
        uint32_t other = edge_other(edge, record);
        if (seen++ == MOST_RIVALS_SEEN)
            break;
        if (edge->match.similarity > best && records_have(records, other) &&
            !records_are_copies(records, other, pair.earlier) &&
            !records_are_copies(records, other, pair.later))
            best = edge->match.similarity;
    }
    return (int)pair.similarity - (int)best;
}

static enum level lead_of(const struct matcher *matcher, struct match pair)
{
    int a = lead_at(matcher, pair, pair.earlier), b = lead_at(matcher, pair, pair.later),
        least = a < b ? a : b;
    if (least >= -TIE)
        return least >= CLEAR_LEAD ? LEVEL_BEST_BY_FAR : least > 0 ? LEVEL_BEST : LEVEL_TIED;
    return a >= 0 || b >= 0 ? LEVEL_BEST_FOR_ONE : LEVEL_OUTDONE;
}

void judge_compare(const struct matcher *matcher, struct match pair, struct agreement *agreements)
{
    uint32_t lead = matcher->model.facts.single[FACT_LEAD];
    compare_records(&matcher->records, &matcher->model.words, pair.earlier, pair.later, agreements);
    if (lead != NO_FACT)
        agreements[lead] = agreement_of(lead_of(matcher, pair), 0);
}

static void reach_verdict(struct matcher *matcher, const struct model *model, struct match *pair,
                          struct verdict *verdict)
{
    struct agreement agreements[MOST_FACTS];
    records_count_last(&matcher->records);
    judge_compare(matcher, *pair, agreements);
    verdict_reach(model, &matcher->records, agreements, matcher->settings.threshold, verdict);
    matcher->comparisons++;
    bool are_copies = verdict->ground == GROUND_IDENTICAL &&
                      records_are_copies(&matcher->records, pair->earlier, pair->later);
    pair->basis = verdict->ground == GROUND_DECISIVE ? BASIS_FORCED
                  : are_copies                       ? BASIS_COPIES
                                                     : BASIS_WEIGHED;
    pair->score = verdict->probability;
    pair->kind = verdict->kind;
}

bool judge_pair(struct matcher *matcher, const struct model *model, struct match *pair)
{
    heartbeat();
    struct verdict verdict;
    /* A threshold this low asks for pairs that a glance would rule out. */
    if (matcher->settings.threshold >= LEAST_FOR_A_GLANCE &&
        glance_rules_out(&matcher->glance, model, &matcher->records, pair->earlier, pair->later)) {
        matcher->comparisons++;
        return false;
    }
    reach_verdict(matcher, model, pair, &verdict);
    /* Nearly all candidates contradict each other. That matters only where a third record links them. */
    if (pair->kind != MATCH_LINK)
        pair->kind = MATCH_NONE;
    return verdict.is_close;
}

static void judge_two_partners(struct matcher *matcher, uint32_t a, uint32_t b)
{
    const struct edge *known = graph_find(&matcher->kept, a, b);
    if (a == b || !matcher_owns(matcher, min_u32(a, b)) || (known && known->match.kind != MATCH_NONE))
        return;
    struct verdict verdict;
    struct match pair = known ? known->match : judge_prepare(matcher, a, b);
    reach_verdict(matcher, &matcher->model, &pair, &verdict);
    bool may_link = !matcher->settings.across_inputs || pair.basis == BASIS_FORCED ||
                    matcher->rows.inputs.items[a] != matcher->rows.inputs.items[b];
    if (pair.kind == MATCH_LINK ? may_link : pair.kind != MATCH_NONE)
        matcher_keep(matcher, pair);
}

/* The live records that it is linked to, ascending. */
static void find_partners(struct matcher *matcher, uint32_t record)
{
    matcher->others.count = 0;
    GRAPH_EACH(edge, &matcher->kept, record)
    if (edge->match.kind == MATCH_LINK && records_have(&matcher->records, edge_other(edge, record)))
        array_push(&matcher->others, edge_other(edge, record));
    sort_u32(matcher->others.items, matcher->others.count);
}

/* One link is too few to join a large cluster, and the search may have found no more of a garbled record. */
static void judge_partners_of_partner(struct matcher *matcher, uint32_t record, uint32_t partner)
{
    find_partners(matcher, partner);
    size_t count = matcher->others.count, taken = min_size(count, MOST_PARTNERS);
    for (size_t i = 0; i < taken; i++)
        judge_two_partners(matcher, matcher->others.items[i * count / taken], record);
}

void judge_partners(struct matcher *matcher, uint32_t record)
{
    if (matcher->settings.one_to_one)
        return;
    find_partners(matcher, record);
    size_t count = matcher->others.count, taken = min_size(count, MOST_PARTNERS);
    const uint32_t *partners = matcher->others.items;
    for (size_t i = 1; i < taken; i++)
        for (size_t j = 0; j < i; j++)
            judge_two_partners(matcher, partners[i * count / taken], partners[j * count / taken]);
    if (count == 1)
        judge_partners_of_partner(matcher, record, *partners);
}

void judge_survivors(struct matcher *matcher, uint32_t record)
{
    find_partners(matcher, record);
    for (size_t i = 1, before = 0; i < matcher->others.count; i++) {
        judge_two_partners(matcher, matcher->others.items[before], matcher->others.items[i]);
        before = matcher_owns(matcher, matcher->others.items[i]) ? i : before;
    }
}
