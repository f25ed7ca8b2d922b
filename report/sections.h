/* A section is one kind of result: its files, its members of report.json and its lines of the summary. */
#pragma once

#include <stdio.h>

#include "common/bolt.h"
#include "common/tuples/ages.h"
#include "common/tuples/truth.h"
#include "matching/merge/rules.h"
#include "matching/records/raw_values.h"
#include "redis/state.h"
#include "report/examples.h"

struct results {
    /* Set by the caller. */
    struct store *store;
    const struct state *state;
    const struct bolt_type *const *bolt_types; /* all that a topology may name, with NULL at the end */
    const char *folder;
    const struct merge_settings *merge;
    struct buffer *next_baseline; /* gets the writes after which changes count from now; or NULL */
    bool lists_changes;           /* a run on a lasting state has just ended */
    bool only_changed;            /* the files of clusters leave out those that changes.csv does not have */
    bool was_given_reference;     /* though perhaps one without rows */
    uint64_t near_misses; /* how many of its rows near_misses.csv has for each other record; 0 for no file */
    uint32_t threads;     /* as for thread_pool_open */
    bool related;
    bool raw_csv;
    bool no_csv;      /* only report.json and report.html */
    bool no_examples; /* report.html shows no record */
    json_t *report;   /* report.json: each section adds its figures */
    json_t *run;      /* its member of that name, if a run has just ended */

    /* Loaded by results_load, by record number. */
    struct text_pool ids; /* a deleted record's is empty */
    bool has_special_ids; /* some may need quotes or a guard in a CSV file */
    struct truth truth;
    u32_array oldest;     /* of each record's cluster, if there are clusters */
    u32_array sizes;      /* of each cluster, at its oldest record */
    u64_array stable_ids; /* of each record's cluster, if the state has them */
    struct ages ages;
    struct raw_values sample; /* if there is a model: every few records, in a numbering of their own */

    struct merged_files *merged; /* see merged.h; NULL if they are not wanted */

    /* Left by the sections. */
    struct examples examples;
    json_t *profile_report; /* report.json's "profile", with the values that only the page may show */
    bool *touched;          /* at each cluster's oldest record: it is new or has changed */
};

struct section {
    unsigned trait;       /* it applies if a bolt of the topology has this bolt_trait; 0 for always */
    const char *files[4]; /* that it writes */
    bool (*is_wanted)(const struct results *results);           /* a further condition, or NULL */
    int (*write)(struct results *results, struct error *error); /* NULL if another section does */
    /* Its lines of the summary, from what `write` put in the report; or NULL. */
    void (*summarise)(const json_t *report, FILE *out);
};

/* Each is defined in the file of its name, but the provenance in merged.c. */
extern const struct section rows_section, pairs_section, clusters_section, estimate_section, model_section,
    profile_section, cpf_section, warnings_section;
extern const struct section changes_section, matches_section, near_misses_section, merged_section,
    provenance_section, related_section;

/* The type of `bolt`, an entry of the stored topology, if it has the trait; otherwise NULL. */
const struct bolt_type *results_type_with(const struct results *results, const json_t *bolt, unsigned trait);
/* The type of the stored topology's first bolt with the trait, or NULL. */
const struct bolt_type *results_find_bolt(const struct results *results, unsigned trait);

static inline const char *results_id(const struct results *results, uint32_t record)
{
    return text_pool_get(&results->ids, record);
}

/* Whether the files of clusters have a row for the record. */
static inline bool results_lists(const struct results *results, uint32_t record)
{
    return *results_id(results, record) &&
           (!results->only_changed || results->touched[results->oldest.items[record]]);
}
