#include <fcntl.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/commands.h"
#include "cli/dispatch.h"
#include "common/base/log.h"

// clang-format off
static const struct command *const subcommands[] = {
    &run_command,
    &serve_command,
    &submit_command,
    &profile_command,
    &init_command,
    &check_command,
    &report_command,
    &evaluate_command,
    &review_command,
    &decide_command,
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
    &worker_command,
    NULL,
};
// clang-format on

static const struct command doppel = {
    .summary = "find duplicate records in a stream",
    .subcommands = subcommands,
};

/* Reopens closed standard streams on /dev/null, so that no socket is given descriptor 0, 1 or 2. Input is
 * opened for writing and output for reading, so that using one still fails. */
static void occupy_closed_standard_streams(void)
{
    for (int descriptor = STDIN_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fcntl(descriptor, F_GETFD) < 0)
            open("/dev/null", descriptor == STDIN_FILENO ? O_WRONLY : O_RDONLY);
}

int main(int argc, char **argv)
{
    (void)argc;
    occupy_closed_standard_streams();
    struct error error = {0};
    int result = command_dispatch(&doppel, "doppel", argv + 1, &error);
    if (!result && (fflush(stdout) || ferror(stdout)))
        result = error_system(&error, STATUS_FAILED, "cannot write to standard output");
    if (!result)
        return STATUS_DONE;
    log_error("%s", error.message);
    return error.status == STATUS_USAGE ? STATUS_USAGE : STATUS_FAILED;
}
