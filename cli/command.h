/* A subcommand: its flags, its help and its entry point. */
#pragma once

#include <stdio.h>

#include "common/base/error.h"
#include "common/base/option.h"
#include "common/text/text.h"

struct command {
    const char *name;        /* NULL for the program itself */
    const char *summary;     /* one line */
    const char *operands;    /* for the usage line: "[INPUT...]" */
    const char *description; /* paragraphs for --help, or NULL */
    const char *examples;    /* lines for --help, or NULL */
    size_t least_operands, most_operands;
    const struct option *options;
    size_t settings_size;
    int (*run)(void *settings, const struct text_list *operands, struct error *error);
    /* In place of `run`, for a group such as `doppel cpf`. Ends with NULL. */
    const struct command *const *subcommands;
};
