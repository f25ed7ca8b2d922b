#include "cli/commands.h"
#include "runtime/storm/head.h"
#include "runtime/storm/task.h"
#include "runtime/worker/role_bolt.h"

struct settings {
    char *link;
    bool head;
};

static int run_bolt(const json_t *description, struct error *error)
{
    struct transport *transport = transport_open(json_object_get(description, "wires"), error);
    int result = transport ? role_bolt(description, transport, &(struct meter){0}, NULL, error) : -1;
    while (!result && getchar() != EOF)
        ;
    transport_close(transport);
    return result;
}

static int work(void *untyped, const struct text_list *operands, struct error *error)
{
    (void)operands;
    const struct settings *settings = untyped;
    if (settings->head && !settings->link)
        return error_set(error, STATUS_USAGE, "--head needs --link; `doppel submit` has Storm give both");
    if (settings->link && !settings->head)
        return task_serve(settings->link, error);
    json_error_t problem;
    json_t *description = json_loadf(stdin, JSON_DISABLE_EOF_CHECK, &problem);
    if (!description)
        return error_set(error, STATUS_USAGE, "standard input must start with a description in JSON: %s",
                         problem.text);
    int result =
        settings->head ? head_serve(description, settings->link, error) : run_bolt(description, error);
    json_decref(description);
    return result;
}

static const struct option options[] = {
    {"link", OPTION_TEXT, offsetof(struct settings, link), .value_name = "SOCKET",
     .help = "be a task under Storm, whose adapter brings the description and the frames"},
    {"head", OPTION_BOOL, offsetof(struct settings, head),
     .help = "be the task that supervises the others; standard input describes the topology"},
    {0},
};

const struct command worker_command = {
    .name = "worker",
    .summary = "run one bolt, for a supervisor other than doppel run",
    .description =
        "Standard input starts with the bolt's description, in JSON. After the last batch the worker\n"
        "waits for standard input to close, so that its receivers can finish reading.",
    .examples = "doppel worker < length.json",
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = work,
};
