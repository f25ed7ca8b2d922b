/* The terms of one cell, of the kind that the spout's options ask for.
 *
 * Q-grams are the runs of q characters in the cell's words, joined and framed by underscores: with q = 3,
 * "Ana Paz" is "_ana_paz_" and gives _an, ana, na_, a_p, _pa, paz and az_. A text shorter than q is one term.
 * A qualified term starts with its field's number, from 1, as in "2:paz". */
#pragma once

#include "common/tuples/schema.h"
#include "spout/settings.h"

/* Appends them as PART_TERMS has them: see record.h. */
void cell_terms_append(struct buffer *out, const struct spout_settings *settings, uint32_t field,
                       const char *cell, struct buffer *scratch);

/* How many bytes past a record's fields the next function may read. */
#define CELL_TERMS_OVERREAD 16

/* Appends the terms of a record's evidence. Its fields are packed as in PART_RECORDS, after its id. Field i
 * starts at `packed + starts[i]`, and `starts` has one more entry for their end. */
void cell_terms_append_record(struct buffer *out, const struct spout_settings *settings,
                              const struct schema *schema, const char *packed, const size_t *starts,
                              struct buffer *scratch);
