#include "cli/commands.h"
#include "runtime/worker/role_bolt.h"

static int work(void *settings, const struct text_list *operands, struct error *error)
{
    (void)settings, (void)operands;
    json_error_t problem;
    json_t *description = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, &problem);
    if (!description)
        return error_set(error, STATUS_USAGE, "standard input must start with a description in JSON: %s",
                         problem.text);
    struct transport *transport = transport_open(json_object_get(description, "wires"), error);
    int result = transport ? role_bolt(description, transport, &(struct meter){0}, NULL, error) : -1;
    while (!result && getchar() != EOF)
        ;
    transport_close(transport);
    json_decref(description);
    return result;
}

const struct command worker_command = {
    .name = "worker",
    .summary = "run one bolt, for a supervisor other than doppel run",
    .description =
        "Standard input starts with the bolt's description, in JSON. After the last batch the worker\n"
        "waits for standard input to close, so that its receivers can finish reading.",
    .examples = "doppel worker < length.json",
    .run = work,
};
