/* The terms of one cell, of the kind that the spout's options ask for.
 *
 * Q-grams are the runs of q characters in the cell's words, joined and framed by underscores: with q = 3,
 * "Ana Paz" is "_ana_paz_" and gives _an, ana, na_, a_p, _pa, paz and az_. A text shorter than q is one term.
 * A qualified term starts with its field's number, from 1, as in "2:paz". */
#pragma once

#include "spout/settings.h"

/* Appends them as terms_append does, with a space after each. */
void cell_terms_append(struct buffer *out, const struct spout_settings *settings, uint32_t field,
                       const char *cell, struct buffer *scratch);
