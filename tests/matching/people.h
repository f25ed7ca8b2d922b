/* Inputs and result readers that the deduplicator's tests share. */
#pragma once

#include "tests/support/process.h"
#include "tests/support/test.h"

/* Writes a generated file with many errors: Febrl's ids, and a third as many duplicates as originals. */
void people_generate(const char *path, unsigned originals);

/* Runs an awk program over a comma-separated file, into another. */
void people_rewrite(const char *from, const char *program, const char *to);

/* The cluster_id column of out/clusters.csv, with a space after each. */
const char *cluster_ids(void);
/* Deduplicates `csv` with these further words, and returns cluster_ids(). */
#define deduplicate(csv, ...)                                                                                \
    (write_text("in.csv", csv), doppel_ok("run", "in.csv", ##__VA_ARGS__), cluster_ids())

/* pairs.csv and clusters.csv of a folder, without the column that tells the runs apart. */
const char *results_in(const char *folder);

/* A figure of out/report.json's "clusters", or of its "quality". */
double cluster_figure(const char *name);
