/* The CPFs that a command is given: as operands, or in a list. A list is a file with a CPF on each line, or a
 * table with a column of them. */
#pragma once

#include <stdio.h>

#include "common/containers/buffer.h"
#include "common/text/text.h"
#include "cpf/set.h"

/* Each is NULL if not given. */
struct list_settings {
    char *cpf;  /* the column of CPFs, if it is not named cpf */
    char *dose; /* the column of doses, or else the dose of every entry */
};

/* Its texts live until the visitor returns. */
struct list_entry {
    const char *text; /* as typed */
    enum cpf_reading reading;
    uint32_t base;
    const char *dose; /* empty if there is none */
};

/* A function that returns nonzero stops the walk. */
struct list_visitor {
    int (*entry)(void *context, const struct list_entry *entry, struct error *error);
    /* Optional. Called before waiting for more input, and at the end. */
    int (*pause)(void *context, struct error *error);
    void *context;
    bool by_dose; /* a column named dose counts even without --dose */
};

/* `path` may be "-". The list may be gzipped, or in any encoding that the table reader detects. Blank lines
 * are skipped. */
int list_walk_file(const char *path, const struct list_settings *settings, const struct list_visitor *visitor,
                   struct error *error);

/* Each operand is a CPF, "-" for a list on standard input, or the path of a list. */
int list_walk_operands(const struct text_list *operands, const struct list_settings *settings,
                       const struct list_visitor *visitor, struct error *error);

/* Reads a --dose that is not a column. */
int list_fixed_dose(const char *text, struct dose *dose, struct error *error);

/* Writes the text out at once, since someone may be waiting for it, and empties the buffer. */
int list_print_answers(struct buffer *answers, FILE *out, struct error *error);
