/* Changing and combining CPF files. A file is replaced whole or not at all, and one that is changed in place
 * is locked meanwhile, so that changes made at the same time are all kept. `date` is as for day_parse. */
#pragma once

#include "cpf/list.h"

struct cpf_addition {
    char *journal; /* its path; NULL for FILE.journal.csv */
    bool no_journal;
    char *date; /* the file's new date; NULL keeps the old one */
};

/* Adds the entries of `operands` (see list_walk_operands) to the file and to its journal. */
int cpf_add(const char *path, const struct text_list *operands, const struct list_settings *settings,
            const struct cpf_addition *addition, struct error *error);

/* Writes the union of files of one shape. With no `date`, it gets that of the oldest. */
int cpf_merge(const struct text_list *paths, const char *date, const char *out, struct error *error);

/* Writes a delta: the bits that the newer file has and the older lacks. A delta never clears a bit, since in
 * a Bloom filter that could hide a CPF that a post has added by itself. */
int cpf_diff(const char *old_path, const char *new_path, const char *out, struct error *error);

/* Applies the deltas in order. Each must start from an edition that the file holds; one that it has had
 * already does no harm. */
int cpf_apply(const char *path, const struct text_list *deltas, struct error *error);
