/* The files that hold the input's own columns: deduplicated.csv with a merged record for each cluster,
 * provenance.csv with the id behind each of its cells, and records.csv with every record.
 *
 * They are written while the records are loaded, and take their places in merged_section. But --only-changed,
 * --newest and inputs with unlike columns must know of all the records first, so with those the section reads
 * the records once more. */
#pragma once

#include "report/members.h"
#include "report/sections.h"

/* The results have their clusters and ages. NULL after an error. */
struct merged_files *merged_files_open(const struct results *results, struct error *error);
/* Give it every stored row, in order. */
int merged_files_take(struct merged_files *files, const struct member_row *row, struct error *error);
/* Once it has had them all: see line_up_digest. */
uint64_t merged_files_line_up_digest(struct merged_files *files);
/* Discards any file that has not taken its place. It takes NULL. */
void merged_files_free(struct merged_files *files);
