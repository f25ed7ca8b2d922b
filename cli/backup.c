/* A backup is itself a state folder, so there is no restore command: --state takes it as it is. */
#include "cli/commands.h"
#include "cli/stored.h"
#include "common/base/log.h"

static int backup(void *untyped, const struct text_list *operands, struct error *error)
{
    const char *state = *(char **)untyped, *folder = operands->items[0];
    if (!state)
        return error_set(error, STATUS_USAGE,
                         "say which state, with --state DIR; your own Redis has its own ways of backing up");
    struct backend backend;
    struct store *store = backend_open(&backend, state, NULL, BACKEND_READ, error)
                              ? NULL
                              : backend_connect(&backend, "", error);
    int result = store ? backend_copy(&backend, folder, error) : -1;
    store_close(store);
    backend_close(&backend);
    if (!result)
        log_info("%s is a copy of the state; --state %s uses it", folder, folder);
    return result;
}

static const struct option options[] = {
    {"state", OPTION_TEXT, 0, .value_name = "DIR", .help = "the state's folder"},
    {0},
};

const struct command backup_command = {
    .name = "backup",
    .summary = "copy a state folder as of one commit, even while a topology runs on it",
    .operands = "NEW_DIR",
    .examples = "doppel backup --state registry registry-monday",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(char *),
    .run = backup,
};
