/* A cell's bigrams as 64 bits: one, chosen by a hash, for each two letters in a row, and for the first and
 * the last letter. An empty cell has none. */
#pragma once

#include "matching/values/cell.h"

/* So many bytes after each cell must be readable, as they are in the record store. */
#define BIGRAMS_OVERREAD 16

/* With vector instructions, if the processor has them. */
void bigrams_of_cells(const struct cell *cells, uint32_t count, uint64_t *bigrams);

/* The same bits on any processor. */
uint64_t bigrams_of_cell(struct cell cell);
