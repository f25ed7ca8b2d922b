/* From the words on the command line to a command's entry point. */
#pragma once

#include "cli/command.h"

/* Parses the words after the command's name, and runs it or prints its help. `path` is what was typed to
 * reach it: "doppel run". */
int command_dispatch(const struct command *command, const char *path, char **words, struct error *error);
