/* Decisions: what people have said of pairs of records (PART_DECISIONS), and a ledger that holds them all.
 *
 * The spout owns the decisions, since it knows which record has an id. It sends each change to the bolts,
 * which keep ledgers of their own. When a record is replaced, its decisions are withdrawn and made again for
 * its successor. */
#pragma once

#include "common/tuples/graph.h"

enum answer {
    ANSWER_NONE, /* there is no decision, or it is withdrawn */
    ANSWER_SAME,
    ANSWER_DIFFERENT,
    ANSWER_UNSURE, /* no effect, except that the pair is not asked about again */
    ANSWER_COUNT,
};

extern const char *const answer_names[ANSWER_COUNT];

/* Takes any case. False if the text is none of the names. */
bool answer_parse(const char *text, enum answer *answer);

/* How a decision's pair was chosen. The clusters obey all decisions alike, but the model may learn only from
 * pairs that were chosen without knowing the answer. */
enum purpose {
    /* A person chose the pair, usually because of its answer. To learn from a list of known duplicates would
     * be to learn that all pairs are duplicates. */
    PURPOSE_CORRECTION,
    /* A review asked about the pair. With ANSWER_NONE, the question is still open. */
    PURPOSE_REVIEW,
    /* An answer in an audit. The audit tests the model, so the model must not learn from it. */
    PURPOSE_AUDIT,
    /* It is said to be a review's answer, but this state has no record of the question: it comes from another
     * state's list, or from a release that stored every decision as a review's. Users see it as "review". */
    PURPOSE_UNVERIFIED,
    PURPOSE_COUNT,
};

extern const char *const purpose_names[PURPOSE_COUNT];

/* What a review puts in the place of a purpose's name, in a request about the pairs that it has asked about.
 * Such a pair may come without an answer, which opens its question. */
#define PURPOSE_ASKED "asked"

/* The first purpose with this name, or PURPOSE_COUNT if there is none. */
enum purpose purpose_parse(const char *text);

#define DECISION_MOST_NAME_BYTES 63

struct decision {
    uint32_t earlier, later;
    uint32_t answer;  /* an enum answer */
    uint32_t purpose; /* an enum purpose */
    uint64_t time;    /* seconds since 1970 */
    char by[DECISION_MOST_NAME_BYTES + 1];
    /* Only the spout keeps these true: see rounds.h. */
    uint32_t round;   /* of the learning that first used it, or 0 */
    uint32_t arrival; /* if it may teach: higher than that of any answer which was stored before its list */
};

static inline bool decision_binds(const struct decision *decision)
{
    return decision->answer == ANSWER_SAME || decision->answer == ANSWER_DIFFERENT;
}

static inline bool decision_may_teach(const struct decision *decision)
{
    return decision_binds(decision) &&
           (decision->purpose == PURPOSE_REVIEW || decision->purpose == PURPOSE_UNVERIFIED);
}

/* Whether there is anything to keep of it: an answer, or an open question. */
static inline bool decision_is_kept(const struct decision *decision)
{
    return decision->answer != ANSWER_NONE || decision->purpose == PURPOSE_REVIEW;
}

static inline uint32_t decision_other(const struct decision *decision, uint32_t record)
{
    return decision->earlier + decision->later - record;
}

typedef ARRAY(struct decision) decision_array;

/* For qsort: the order of pair_key. */
int decisions_by_pair(const void *a, const void *b);

/* A zeroed ledger is empty. */
struct ledger {
    decision_array decisions; /* one for each pair; a withdrawn one stays, as ANSWER_NONE */
    struct graph graph;       /* an edge for each, at the same place */
    /* Scratch for ledger_implies: the records that its search has reached; and by record, the index of the
     * decision through which it was reached, plus one. */
    u32_array reached, led_by;
};

void ledger_free(struct ledger *ledger);

/* Replaces the pair's earlier decision, and returns that one. It does not check for contradictions. */
struct decision ledger_set(struct ledger *ledger, const struct decision *decision);
/* Calls ledger_set for each decision in the batch. */
void ledger_take(struct ledger *ledger, const struct batch *batch);
/* NULL if the pair has none. It is good until the next ledger_set. */
const struct decision *ledger_find(const struct ledger *ledger, uint32_t a, uint32_t b);

/* Whether a review has asked about the pair, be it answered or not. */
bool ledger_was_asked(const struct ledger *ledger, uint32_t a, uint32_t b);

/* Walks a record's decisions from newest to oldest. Pass NULL to get the first; it returns NULL after the
 * last. */
const struct decision *ledger_next(const struct ledger *ledger, uint32_t record,
                                   const struct decision *decision);
#define LEDGER_EACH(each, ledger, record)                                                                    \
    for (const struct decision *(each) = NULL; ((each) = ledger_next(ledger, record, each));)

/* What the decisions imply for two records. It is ANSWER_SAME if a chain of `same` decisions joins them,
 * ANSWER_DIFFERENT if such chains lead from them to the two ends of a `different` decision, and otherwise
 * ANSWER_NONE. Unless `grounds` is NULL, the decisions involved are appended to it. */
enum answer ledger_implies(struct ledger *ledger, uint32_t a, uint32_t b, decision_array *grounds);
