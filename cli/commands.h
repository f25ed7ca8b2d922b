/* The subcommands of doppel, each defined in the file of its name; those that steer a topology, in steer.c.
 */
#pragma once

#include "cli/command.h"

extern const struct command run_command;
extern const struct command serve_command;
extern const struct command submit_command;
extern const struct command init_command;
extern const struct command profile_command;
extern const struct command check_command;
extern const struct command train_command;
extern const struct command explain_command;
extern const struct command match_command;
extern const struct command forget_command;
extern const struct command review_command;
extern const struct command decide_command;
extern const struct command rebuild_command;
extern const struct command backup_command;
extern const struct command list_command;
extern const struct command monitor_command;
extern const struct command deactivate_command;
extern const struct command activate_command;
extern const struct command kill_command;
extern const struct command cpf_command, cpf_experiment_command;
extern const struct command generate_command;
extern const struct command join_command;
extern const struct command worker_command;
extern const struct command report_command;
extern const struct command evaluate_command;
