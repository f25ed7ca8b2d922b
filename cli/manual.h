/* The man page. It comes from the same tables as --help, so the two cannot differ. */
#pragma once

#include "cli/command.h"

/* Prints it as roff, for the program `name` whose commands are in `group`. */
void manual_print(const struct command *group, const char *name);
