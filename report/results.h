/* The result files and the closing summary. They are made from the committed state alone, so they describe
 * all of it, whichever runs put it there. */
#pragma once

#include "report/sections.h"

/* Makes the folder, and fails if a result would take the place of one of `inputs`. */
int results_prepare_folder(const char *folder, const struct text_list *inputs, struct error *error);

/* Adds the names of the files that results_write makes. */
void results_list_files(const struct results *results, struct text_list *names);

/* `run` holds the figures of the run that has just ended, which began at `started_at`; it is taken over.
 * With NULL, the report has those that the state's latest run stored, if it has ended.
 * Free the results even after a failure. */
int results_write(struct results *results, json_t *run, double started_at, struct error *error);
/* Prints the answer and where the files are; with `verbose`, then the table of the run's nodes. */
void results_summarise(const struct results *results, bool verbose, FILE *out);

/* For a join made without a state: writes pairs.csv from an array of struct match, and its lines of the
 * summary to `out`. The caller has filled in `ids` and `truth`. */
int results_write_matches(const struct results *results, const struct buffer *matches, FILE *out,
                          struct error *error);

void results_free(struct results *results);
