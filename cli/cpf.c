#include "cli/commands.h"
#include "cli/cpf/commands.h"

// clang-format off
static const struct command *const subcommands[] = {
    &cpf_build_command,
    &cpf_export_command,
    &cpf_add_command,
    &cpf_check_command,
    &cpf_post_command,
    &cpf_confirm_command,
    &cpf_journal_command,
    &cpf_info_command,
    &cpf_merge_command,
    &cpf_diff_command,
    &cpf_apply_command,
    &cpf_experiment_command,
    NULL,
};
// clang-format on

const struct command cpf_command = {
    .name = "cpf",
    .summary = "make, update and consult files of CPFs for devices that work offline",
    .description =
        "A CPF file is a Bloom filter or an exact set. Either can be made to give up every CPF in it,\n"
        "so treat it as personal data.",
    .subcommands = subcommands,
};
