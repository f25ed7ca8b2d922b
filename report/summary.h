/* The lines of the closing summary, and reading the report that they come from. */
#pragma once

#include <jansson.h>
#include <stdio.h>

#include "common/base/error.h"
#include "common/base/json_members.h"
#include "common/text/text.h"
#include "common/tuples/truth.h"

/* NAN where the member is null or absent. */
double figure_in(const json_t *object, const char *key);

/* The count with its thousands marked; it lives to the end of the expression. */
#define GROUPED_IN(object, key) (text_grouped(count_in(object, key)).text)

/* A share as "99.87%", which is "100%" only if it is exactly 1; or "n/a" for a JSON null. */
struct grouped summary_percent(const json_t *share);

/* `label` in a column of its own, then the text. */
void summary_line(FILE *out, const char *label, const char *format, ...) PRINTF_LIKE(3);

/* The same, for a text that may need several lines. They break at spaces. */
void summary_paragraph(FILE *out, const char *label, const char *text);

/* Where the truth behind a quality came from: "the truth column". */
const char *summary_truth_name(const json_t *quality);

/* "true pairs", or "true pairs across inputs". */
const char *summary_true_pairs_name(const json_t *quality);

/* A line for the id that cost Febrl's their truth, if there is one. */
void summary_print_stray_id(FILE *out, const struct truth *truth);

/* A line for what truth_quality returned, unless that was null. */
void summary_print_quality(FILE *out, const json_t *quality);

/* The table of the run's nodes. */
void summary_print_run(const json_t *run, FILE *out);
