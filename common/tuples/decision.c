#include "common/tuples/decision.h"

#include <strings.h>

#define START UINT32_MAX /* in `led_by`: the record at which a search began */

const char *const answer_names[] = {"none", "same", "different", "unsure"};

const char *const purpose_names[PURPOSE_COUNT] = {"correction", "review", "audit", "review"};

enum purpose purpose_parse(const char *text)
{
    enum purpose purpose = 0;
    while (purpose < PURPOSE_COUNT && strcasecmp(text, purpose_names[purpose]))
        purpose++;
    return purpose;
}

bool answer_parse(const char *text, enum answer *answer)
{
    for (*answer = 0; *answer < ANSWER_COUNT; ++*answer)
        if (!strcasecmp(text, answer_names[*answer]))
            return true;
    return false;
}

int decisions_by_pair(const void *a, const void *b)
{
    const struct decision *x = a, *y = b;
    uint64_t first = pair_key(x->earlier, x->later), second = pair_key(y->earlier, y->later);
    return (first > second) - (first < second);
}

void ledger_free(struct ledger *ledger)
{
    array_free(&ledger->decisions);
    graph_free(&ledger->graph);
    array_free(&ledger->reached);
    array_free(&ledger->led_by);
}

static struct decision *decision_at(const struct ledger *ledger, const struct edge *edge)
{
    return edge ? &ledger->decisions.items[edge - ledger->graph.edges.items] : NULL;
}

struct decision ledger_set(struct ledger *ledger, const struct decision *decision)
{
    struct decision former = {.earlier = decision->earlier, .later = decision->later};
    struct decision *known = decision_at(ledger, graph_find(&ledger->graph, former.earlier, former.later));
    if (known) {
        former = *known;
        *known = *decision;
    } else {
        graph_add(&ledger->graph, (struct match){.earlier = former.earlier, .later = former.later});
        array_push(&ledger->decisions, *decision);
    }
    return former;
}

void ledger_take(struct ledger *ledger, const struct batch *batch)
{
    for (size_t i = 0; i < BATCH_COUNT(batch, PART_DECISIONS, struct decision); i++)
        ledger_set(ledger, BATCH_ITEMS(batch, PART_DECISIONS, struct decision) + i);
}

const struct decision *ledger_find(const struct ledger *ledger, uint32_t a, uint32_t b)
{
    const struct decision *decision = decision_at(ledger, graph_find(&ledger->graph, a, b));
    return decision && decision->answer != ANSWER_NONE ? decision : NULL;
}

bool ledger_was_asked(const struct ledger *ledger, uint32_t a, uint32_t b)
{
    const struct decision *decision = decision_at(ledger, graph_find(&ledger->graph, a, b));
    return decision && decision->purpose == PURPOSE_REVIEW;
}

const struct decision *ledger_next(const struct ledger *ledger, uint32_t record,
                                   const struct decision *decision)
{
    const struct graph *graph = &ledger->graph;
    const struct edge *edge =
        decision ? graph_previous(graph, &graph->edges.items[decision - ledger->decisions.items], record)
                 : graph_newest(graph, record);
    while (edge && decision_at(ledger, edge)->answer == ANSWER_NONE)
        edge = graph_previous(graph, edge, record);
    return decision_at(ledger, edge);
}

/* Appends to `reached` every record that a chain of `same` decisions ties to `start`. The search is breadth
 * first, so `led_by` describes the shortest chains. */
static void follow_chains(struct ledger *ledger, uint32_t start)
{
    size_t next = ledger->reached.count;
    array_push(&ledger->reached, start);
    ledger->led_by.items[start] = START;
    for (; next < ledger->reached.count; next++) {
        uint32_t record = ledger->reached.items[next];
        LEDGER_EACH(decision, ledger, record)
        {
            uint32_t other = decision_other(decision, record);
            if (decision->answer == ANSWER_SAME && !ledger->led_by.items[other]) {
                ledger->led_by.items[other] = (uint32_t)(decision - ledger->decisions.items) + 1;
                array_push(&ledger->reached, other);
            }
        }
    }
}

/* Appends the decisions by which follow_chains reached a record, unless `chain` is NULL. */
static void trace_back(const struct ledger *ledger, uint32_t record, decision_array *chain)
{
    while (chain && ledger->led_by.items[record] != START) {
        const struct decision *step = &ledger->decisions.items[ledger->led_by.items[record] - 1];
        array_push(chain, *step);
        record = decision_other(step, record);
    }
}

/* `reached` holds two groups of records that are the same, the second from index `first` on. Looks for a
 * `different` decision between the groups. If there is one, `grounds` gets it and the chains that lead to
 * it. */
static enum answer find_difference(const struct ledger *ledger, size_t first, decision_array *grounds)
{
    for (size_t i = first; i < ledger->reached.count; i++) {
        uint32_t record = ledger->reached.items[i];
        LEDGER_EACH(decision, ledger, record)
        {
            uint32_t other = decision_other(decision, record);
            if (decision->answer != ANSWER_DIFFERENT || !ledger->led_by.items[other])
                continue;
            trace_back(ledger, other, grounds);
            if (grounds)
                array_push(grounds, *decision);
            trace_back(ledger, record, grounds);
            return ANSWER_DIFFERENT;
        }
    }
    return ANSWER_NONE;
}

enum answer ledger_implies(struct ledger *ledger, uint32_t a, uint32_t b, decision_array *grounds)
{
    if (!ledger_next(ledger, a, NULL) || !ledger_next(ledger, b, NULL))
        return ANSWER_NONE;
    while (ledger->led_by.count < ledger->graph.newest.count)
        array_push(&ledger->led_by, 0);
    enum answer answer = ANSWER_SAME;
    follow_chains(ledger, a);
    size_t of_a = ledger->reached.count;
    if (ledger->led_by.items[b]) {
        trace_back(ledger, b, grounds);
    } else {
        follow_chains(ledger, b);
        answer = find_difference(ledger, of_a, grounds);
    }
    for (; ledger->reached.count; ledger->reached.count--)
        ledger->led_by.items[ledger->reached.items[ledger->reached.count - 1]] = 0;
    return answer;
}
