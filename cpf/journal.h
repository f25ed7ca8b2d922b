/* A post's journal: a CSV row of id, CPF, dose and date for each addition to its file, which the centre feeds
 * to its topology. No cell needs quotes. The header stands for the version: a new format gets a new header.
 */
#pragma once

#include "cpf/day.h"
#include "cpf/key.h"
#include "cpf/list.h"

/* The rows of one command, until they are appended. */
struct journal {
    struct buffer rows; /* for the caller to free */
    uint64_t stamp;     /* starts each id; it is random, so that no two posts give the same id */
    uint64_t count;
    struct day_text today;
};

int journal_begin(struct journal *journal, struct error *error);
void journal_note(struct journal *journal, const struct list_entry *entry);
/* Adds the rows, if any, to the journal at `path`, and waits for the disk. It refuses a file that is no
 * journal. */
int journal_append(const struct journal *journal, const char *path, struct error *error);

/* Prints journals as one table in a state's columns, with those that a journal lacks left empty. The day goes
 * in `date_column`; if that is NULL, in the column named date, if any. A damaged row is left out, with a
 * warning. */
int journal_recast(const struct text_list *paths, const struct schema *schema, struct cpf_columns columns,
                   const char *date_column, FILE *out, struct error *error);
