/* A section is one kind of result: its files, its members of report.json and its lines of the summary. */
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

struct section {
    const char *bolt;     /* it applies where the topology has a bolt of this type; NULL for always */
    const char *files[4]; /* that it writes */
    int (*write)(struct results *results, struct error *error);
    /* Its lines of the summary, from what `write` put in the report; or NULL. */
    void (*summarise)(const json_t *report, FILE *out);
};

/* Each is defined in the file of its name. */
extern const struct section rows_section, pairs_section, clusters_section, model_section, cpf_section;

static inline const char *results_id(const struct results *results, uint32_t record)
{
    return text_pool_get(&results->ids, record);
}
