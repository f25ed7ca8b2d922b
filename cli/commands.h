/* The subcommands of doppel, each defined in the file of its name. */
#pragma once

#include "cli/command.h"

extern const struct command run_command;
extern const struct command check_command;
extern const struct command train_command;
extern const struct command explain_command;
extern const struct command cpf_command;
extern const struct command generate_command;
extern const struct command join_command;
