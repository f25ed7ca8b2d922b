/* Learns a model's correction from answers, by logistic regression with the unaided total as its offset.
 *
 * Each weight has a normal prior around 0, which is narrow while the answers are few. So the unaided model
 * stands until the answers outweigh it. */
#pragma once

#include "common/tuples/decision.h"
#include "matching/matcher/memory.h"

/* The unaided total is surer than it should be, since its facts are not independent. For learning, and for
 * choosing questions, one bit of it counts as this much of a natural logarithm of odds, not as 0.69. */
#define TEACH_LOGITS_PER_BIT 0.4
#define TEACH_MOST_ANSWERS 2000

struct example {
    const float *features;
    bool is_same;
};

typedef ARRAY(struct example) example_array;

static inline bool decision_teaches(const struct decision *decision)
{
    return decision_binds(decision) && decision->purpose == PURPOSE_REVIEW;
}

/* Fills in the features of a pair of live records, and returns its unaided verdict's ground. */
enum ground teach_describe(const struct matcher *matcher, struct match pair, float *features);

/* Replaces the correction. Each example has `size` features. Of more than TEACH_MOST_ANSWERS examples, that
 * many are taken at even steps. */
void teach_fit(struct correction *correction, const example_array *examples, uint32_t size);

/* Those decisions that teach, and whose records the matcher has, in the order of their pairs. */
void teach_find_answers(const struct matcher *matcher, decision_array *answers);
/* Gives the matcher's model the correction that its decisions teach. */
void teach_model(struct matcher *matcher);
