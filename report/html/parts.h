/* The parts of the page, in their order. Each writes nothing where the report has nothing for it. */
#pragma once

#include "report/markup.h"
#include "report/summary.h"

void page_write_plots(FILE *out, const json_t *report);
void page_write_topology(FILE *out, const json_t *report);
/* Whether it showed any value. */
bool page_write_columns(FILE *out, const json_t *portrait);
void page_write_weights(FILE *out, const json_t *model);
/* Whether there were any. */
bool page_write_examples(FILE *out, const json_t *examples);
