/* The pairs that a correction is fitted to: those with answers that may teach, and anchors.
 *
 * Anchors are pairs that the unaided model is sure of, taken at random, with its verdict for an answer. A
 * review asks only about doubtful pairs, so without anchors nothing would keep a correction from overturning
 * the sure ones, which are nearly all. */
#pragma once

#include "matching/matcher/state.h"

/* What the fit needs of a pair, besides its features. */
struct example {
    const float *features;
    const struct decision *decision; /* NULL for an anchor */
    bool is_doubtful;                /* see example_is_doubtful */
};

typedef ARRAY(struct example) example_array;

/* Examples that own their features. Zeroed, it is empty. */
struct fit_examples {
    example_array list;
    float *features;
};

void fit_examples_free(struct fit_examples *examples);

/* Whether a review might ask about such a pair: it is close to a match, and its weights decide it. */
static inline bool example_is_doubtful(const struct verdict *verdict)
{
    return verdict->is_close && verdict->reason == REASON_WEIGHTS &&
           verdict->weighing.total >= CORRECTED_FROM;
}

/* Fills in the features of the pair that the workspace has just judged. */
void example_describe(const struct matcher *matcher, const struct workspace *workspace,
                      const struct verdict *verdict, float *features);

/* Those decisions that may teach, and whose records are live, in the order of their pairs. */
void fit_examples_find_answers(const struct matcher *matcher, const struct ledger *decisions,
                               decision_array *answers);
/* The questions that a review has asked, and that are open or were answered `unsure`. */
size_t fit_examples_count_unanswered(const struct ledger *decisions);
/* An example for each answer. It points into `answers`. Free the examples even after a failure. */
int fit_examples_of_answers(struct fit_examples *examples, const struct matcher *matcher,
                            const decision_array *answers, struct error *error);

/* Fills in the anchors, from the matcher's kept pairs. The same pairs give the same anchors, in any order. */
void fit_examples_of_anchors(struct fit_examples *anchors, const struct matcher *matcher);

/* Drops the unverified answers that do not look like a review's.
 *
 * A review asks where the model is in doubt, so its answers are mixed. A list of known duplicates or of known
 * strangers is one-sided, or else about pairs that are not in doubt. So only unverified answers about
 * doubtful pairs stay, and only if each answer has a fair share. To get there, it drops the one-sided groups
 * that were stored at one moment, largest first. */
void fit_examples_drop_one_sided(example_array *answers);
