/* The manual's reference of options, made from the option tables so that the two cannot differ. */
#pragma once

#include "cli/command.h"

/* Prints docs/reference/options.md: every setting of a topology, and the other flags of `group`'s commands.
 */
void option_reference_print(const struct command *group, const char *name);
