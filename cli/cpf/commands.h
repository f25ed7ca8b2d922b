/* The subcommands of `doppel cpf`, each defined in the file of its name. */
#pragma once

#include "cli/command.h"

extern const struct command cpf_build_command, cpf_add_command, cpf_check_command, cpf_post_command,
    cpf_info_command, cpf_merge_command, cpf_diff_command, cpf_apply_command, cpf_export_command,
    cpf_confirm_command, cpf_journal_command, cpf_experiment_command;
