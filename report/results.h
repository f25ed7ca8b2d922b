/* The result files and the closing summary. They are made from the committed state alone, so they describe
 * all of it, whichever runs put it there. */
#pragma once

#include <stdio.h>

#include "common/containers/text_pool.h"
#include "common/tuples/truth.h"
#include "redis/state.h"
#include "report/examples.h"

struct results {
    /* Set by the caller. */
    struct store *store;
    const struct state *state;
    const char *folder;
    bool raw_csv;
    bool no_csv;      /* only report.json and report.html */
    bool no_examples; /* report.html shows no record */
    json_t *report;   /* report.json: each section adds its figures */

    /* Loaded by results_write, by record number. */
    struct text_pool ids; /* a deleted record's is empty */
    struct truth truth;

    /* Left by the sections. */
    u32_array oldest; /* of each record's cluster, if there are clusters */
    struct examples examples;
};

/* One kind of result. sections.c lists them. */
struct section {
    const char *bolt;     /* it applies where the topology has a bolt of this type; NULL for always */
    const char *files[4]; /* that it writes */
    int (*write)(struct results *results, struct error *error);
    /* Its lines of the summary, from what `write` put in the report; or NULL. */
    void (*summarise)(const json_t *report, FILE *out);
};

/* Ends with NULL. */
extern const struct section *const sections[];

/* Makes the folder, and fails if a result would take the place of one of `inputs`. */
int results_prepare_folder(const char *folder, const struct text_list *inputs, struct error *error);

/* `run` holds the figures of the run that has just ended, which began at `started_at`; it is taken over.
 * With NULL, the report has those that the state's latest run stored, if it has ended.
 * Free the results even after a failure. */
int results_write(struct results *results, json_t *run, double started_at, struct error *error);
void results_summarise(const struct results *results, FILE *out);
void results_free(struct results *results);

static inline const char *results_id(const struct results *results, uint32_t record)
{
    return text_pool_get(&results->ids, record);
}
