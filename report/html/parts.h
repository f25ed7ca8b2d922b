/* The parts of the page, in their order. Each writes nothing where the report has nothing for it. */
#pragma once

#include "report/markup.h"
#include "report/summary.h"

void page_write_plots(FILE *out, const json_t *report);
void page_write_topology(FILE *out, const json_t *report);
void page_write_weights(FILE *out, const json_t *model);
/* Whether there were any. */
bool page_write_examples(FILE *out, const json_t *examples);

/* "99.87%", and "100%" only for all; or "n/a" for a JSON null. */
struct grouped page_percent(const json_t *share);

/* A name such as dropped_by_signature, with spaces. */
void page_write_words(FILE *out, const char *name);
