/* Learns a model's correction from answers, by logistic regression with the unaided total as its offset.
 *
 * Each weight has a normal prior around 0, which is narrow while the answers are few. So the unaided model
 * stands until the answers outweigh it. */
#pragma once

#include "common/tuples/decision.h"
#include "matching/matcher/state.h"

/* The unaided total is surer than it should be, since its facts are not independent. For learning, and for
 * choosing questions, one bit of it counts as this much of a natural logarithm of odds, not as 0.69. */
#define CORRECTION_LOGITS_PER_BIT 0.4
#define CORRECTION_MOST_ANSWERS 2000

struct example {
    const float *features;
    bool is_same;
};

typedef ARRAY(struct example) example_array;

static inline bool decision_teaches(const struct decision *decision)
{
    return decision_binds(decision) && decision->purpose == PURPOSE_REVIEW;
}

/* Fills in the features of the pair that the workspace has just judged. */
void correction_describe_judged(const struct matcher *matcher, const struct workspace *workspace,
                                const struct verdict *verdict, float *features);

/* Replaces the correction. Each example has `size` features. Of more than CORRECTION_MOST_ANSWERS examples,
 * that many are taken at even steps. */
void correction_fit(struct correction *correction, const example_array *examples, uint32_t size);

/* Those decisions that teach, and whose records are live, in the order of their pairs. */
void correction_find_answers(const struct matcher *matcher, const struct ledger *decisions,
                             decision_array *answers);
/* Replaces the correction with the one that the decisions teach about the matcher's model. */
int correction_fit_to_answers(struct correction *correction, const struct matcher *matcher,
                              const struct ledger *decisions, struct error *error);
