/* The lead: a fact of a pair, and not of a record. Two organisations or things are likelier to be one if each
 * is more like the other than like any third record. These functions take facts that have a lead. */
#pragma once

#include "matching/compare/comparer.h"

/* How alike the comparer's two records are as a whole, in thousandths. */
uint32_t lead_similarity(struct comparer *comparer);

/* Whether a pair with this similarity is not worth comparing in full. */
bool lead_is_hopeless(const struct facts *facts, uint32_t similarity);

/* Whether a pair has lost the lead to a rival's, so that no better rival could change its level. */
bool lead_is_lost(uint32_t similarity, uint32_t of_rival);

/* From the pair's similarity, and the best that each of its records has with any other. */
struct agreement lead_agreement(uint32_t similarity, uint32_t best_of_earlier, uint32_t best_of_later);
