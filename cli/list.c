#include "cli/commands.h"
#include "common/tuples/event.h"
#include "report/summary.h"
#include "runtime/control/running.h"

#define ROW "%-16s %8s  %-10s %9s %13s %13s  %s\n"

struct settings {
    bool json;
    char *redis;
};

static void print_row(const json_t *status)
{
    char pid[24], uptime[32], state[300];
    unsigned seconds = (unsigned)json_real_value(json_object_get(status, "uptime_seconds"));
    snprintf(pid, sizeof pid, "%u", (unsigned)count_in(status, "pid"));
    snprintf(uptime, sizeof uptime, "%u:%02u:%02u", seconds / 3600, seconds / 60 % 60, seconds % 60);
    text_printable(text_in(status, "state"), state, sizeof state);
    printf(ROW, text_in(status, "name"), pid, text_in(status, "status"), uptime,
           GROUPED_IN(status, "records"), GROUPED_IN(status, "pairs"), *state ? state : "(not kept)");
}

static int list(void *untyped, const struct text_list *operands, struct error *error)
{
    (void)operands;
    const struct settings *settings = untyped;
    running_list found = {0};
    struct redis_address address;
    if (!settings->redis) {
        running_find(&found);
    } else if (redis_address_of_state(&address, settings->redis, NULL, error) ||
               running_find_through(&address, NULL, &found, error)) {
        running_free(&found);
        return -1;
    }
    if (!settings->json)
        printf(ROW, "name", "pid", "status", "uptime", "records", "pairs", "state");
    for (size_t i = 0; i < found.count; i++) {
        if (settings->json)
            event_print(found.items[i].status);
        else
            print_row(found.items[i].status);
    }
    running_free(&found);
    return 0;
}

static const struct option options[] = {
    {"json", OPTION_BOOL, offsetof(struct settings, json),
     .help = "a line of JSON for each, with every process's figures"},
    {"redis", OPTION_TEXT, offsetof(struct settings, redis), .value_name = "URL",
     .help = "list those on a Storm cluster that use this Redis, and not those on this machine"},
    {0},
};

const struct command list_command = {
    .name = "list",
    .summary = "list the running topologies",
    .description = "Records and pairs count what each has committed since it started.",
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = list,
};
