#include <stdio.h>

#include "cli/commands.h"
#include "common/log.h"

// clang-format off
static const struct command *const subcommands[] = {
    &run_command,
    &init_command,
    &check_command,
    &report_command,
    &evaluate_command,
    &match_command,
    &forget_command,
    &rebuild_command,
    &backup_command,
    &explain_command,
    &train_command,
    &list_command,
    &monitor_command,
    &deactivate_command,
    &activate_command,
    &kill_command,
    &cpf_command,
    &generate_command,
    &join_command,
    NULL,
};
// clang-format on

static const struct command doppel = {
    .summary = "find duplicate records in a stream",
    .subcommands = subcommands,
};

int main(int argc, char **argv)
{
    (void)argc;
    struct error error = {0};
    int result = command_dispatch(&doppel, "doppel", argv + 1, &error);
    if (!result && (fflush(stdout) || ferror(stdout)))
        result = error_system(&error, STATUS_FAILED, "cannot write to standard output");
    if (!result)
        return STATUS_DONE;
    log_error("%s", error.message);
    return error.status == STATUS_USAGE ? STATUS_USAGE : STATUS_FAILED;
}
