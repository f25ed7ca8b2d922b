/* Learns a model's correction from answers, by logistic regression with the unaided total as its offset.
 *
 * Each weight has a normal prior around 0, which is narrow while the answers are few. So the unaided model
 * stands until the answers outweigh it. People err, so an answer is taken to be a slip with a small chance.
 * One that goes against both the model and the other answers is then most likely a slip, and hardly pulls. */
#pragma once

#include "matching/review/fit_examples.h"

/* The unaided total is surer than it should be, since its facts are not independent. For learning, and for
 * choosing questions, one bit of it counts as this much of a natural logarithm of odds, not as 0.69. */
#define CORRECTION_LOGITS_PER_BIT 0.4
#define CORRECTION_MOST_ANSWERS 2000

/* Replaces the correction. Each example has `size` features. Of more than CORRECTION_MOST_ANSWERS answers,
 * that many are taken at even steps. It may drop some of `answers`. `unanswered` counts the questions that
 * were left out. */
void correction_fit(struct correction *correction, example_array *answers, size_t unanswered,
                    const example_array *anchors, uint32_t size);

/* Replaces the correction with the one that the decisions teach about the matcher's model. */
int correction_fit_to_answers(struct correction *correction, const struct matcher *matcher,
                              const struct ledger *decisions, struct error *error);
