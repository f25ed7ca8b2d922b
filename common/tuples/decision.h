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
    ANSWER_UNSURE, /* binds nothing, but the pair is not asked about again */
    ANSWER_COUNT,
};

extern const char *const answer_names[ANSWER_COUNT];

/* Takes any case. False if the text is none of the names. */
bool answer_parse(const char *text, enum answer *answer);

/* Why a decision was made. All bind alike, but only a review's teach. */
enum purpose {
    PURPOSE_REVIEW,
    PURPOSE_AUDIT,      /* it answers a question of an audit, and must stay a fair test */
    PURPOSE_CORRECTION, /* one of many that a single judgement takes, which would swamp the other answers */
    PURPOSE_COUNT,
};

extern const char *const purpose_names[PURPOSE_COUNT];

/* PURPOSE_COUNT if the text is none of the names. */
enum purpose purpose_parse(const char *text);

#define DECISION_MOST_NAME_BYTES 63

struct decision {
    uint32_t earlier, later;
    uint32_t answer;  /* an enum answer */
    uint32_t purpose; /* an enum purpose */
    uint64_t time;    /* seconds since 1970 */
    char by[DECISION_MOST_NAME_BYTES + 1];
};

static inline bool decision_binds(const struct decision *decision)
{
    return decision->answer == ANSWER_SAME || decision->answer == ANSWER_DIFFERENT;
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
    /* For following chains: the records reached, and by record, the decision that led there plus one. */
    u32_array reached, led_by;
};

void ledger_free(struct ledger *ledger);

/* Takes the place of the pair's earlier decision, and returns that. It checks nothing. */
struct decision ledger_set(struct ledger *ledger, const struct decision *decision);
/* Sets those of a batch. */
void ledger_take(struct ledger *ledger, const struct batch *batch);
/* NULL if the pair has none. It is good until the next ledger_set. */
const struct decision *ledger_find(const struct ledger *ledger, uint32_t a, uint32_t b);

/* The record's decision that is older than `decision`, its newest if that is NULL, or NULL at the end. */
const struct decision *ledger_next(const struct ledger *ledger, uint32_t record,
                                   const struct decision *decision);
#define LEDGER_EACH(each, ledger, record)                                                                    \
    for (const struct decision *(each) = NULL; ((each) = ledger_next(ledger, record, each));)

/* What follows for two records from the decisions, through chains of `same`: ANSWER_SAME, ANSWER_DIFFERENT or
 * ANSWER_NONE. Unless `grounds` is NULL, it gets the decisions from which that follows. */
enum answer ledger_implies(struct ledger *ledger, uint32_t a, uint32_t b, decision_array *grounds);
