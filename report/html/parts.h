/* The parts of the page. Each writes nothing where the report has nothing for it. */
#pragma once

#include "report/markup.h"
#include "report/summary.h"

#define PAGE_MOST_CELLS 60

void page_write_plots(FILE *out, const json_t *report);
void page_write_topology(FILE *out, const json_t *report);
/* Whether it showed any value. */
bool page_write_columns(FILE *out, const json_t *profile);
void page_write_weights(FILE *out, const json_t *model);
/* Whether there were any. */
bool page_write_examples(FILE *out, const json_t *examples);
bool page_write_largest(FILE *out, const json_t *examples);

/* The text at a place in a list, or "". */
const char *page_cell_of(const json_t *cells, size_t column);
/* Writes `text` in an element, and highlights where it differs from `other`: everything between the start and
 * the end that the two have in common. */
void page_write_cell(FILE *out, const char *tag, const char *text, const char *other);
