/* The text of --help and of the man page. Both come from the commands' tables, so they cannot differ. */
#pragma once

#include "cli/command.h"

/* `path` is what is typed to reach the command: "doppel run". */
void manual_print_help(const struct command *command, const char *path);

/* Prints the man page as roff, for the program `name` whose commands are in `group`. */
void manual_print(const struct command *group, const char *name);

/* "--raw-csv" for the option raw_csv. For the caller to free. */
char *manual_flag_of(const struct option *option);
