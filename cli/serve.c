#include <unistd.h>

#include "cli/commands.h"
#include "cli/input_flags.h"
#include "cli/kafka_flags.h"
#include "runtime/supervisor/outcome.h"
#include "server/server.h"
#include "spout/settings.h"

struct settings {
    struct topology_flags flags;
    char *listen;
    struct text_list allow_host;
    uint64_t idle_timeout;
};

/* Unlike a run, it reads standard input only when told to. */
static int choose_inputs(const struct topology *topology, const struct text_list *operands,
                         struct error *error)
{
    topology_flags_name_inputs(topology, operands);
    if (topology_flags_has_inputs(topology) || config_may_have_state(&topology->config))
        return 0;
    return error_set(error, STATUS_USAGE,
                     "there is nothing to serve; name a stored state with --state or --redis, or an input "
                     "file, which may be just a header");
}

static int serve(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    struct topology topology;
    struct server server = {.listener = -1};
    bool failed = topology_flags_load(&settings->flags, &topology, error) ||
                  choose_inputs(&topology, operands, error) ||
                  server_open(&server, settings->listen, &settings->allow_host,
                              (unsigned)settings->idle_timeout, error) ||
                  outcome_serve(&topology, &server.sidecar, error);
    server_close(&server);
    topology_free(&topology);
    return failed ? -1 : 0;
}

static const struct option options[] = {
    {"listen", OPTION_TEXT, offsetof(struct settings, listen), "8420", .value_name = "[HOST:]PORT",
     .help = "where to serve, on loopback unless HOST says otherwise; port 0 takes a free one"},
    {"allow_host", OPTION_REPEATED, offsetof(struct settings, allow_host), .value_name = "NAME",
     .help = "a further name by which clients may call this machine"},
    {"idle_timeout", OPTION_INTEGER, offsetof(struct settings, idle_timeout), "30", 1, 86400,
     .value_name = "SECONDS", .help = "close a connection that has been silent for this long"},
    SETTING_FLAG("state", "state", "DIR", "keep the state in this folder, or serve the one that is there"),
    SETTING_FLAG("redis", "redis", "URL", "or in your own Redis"),
    SETTING_FLAG("name", "name", "NAME", "what the Redis keys start with (default: the topology's name)"),
    TOPOLOGY_FLAG,
    SETTING_FLAG("threshold", DECIDING_THRESHOLD, "T", "the least score of a pair, above 0 and at most 1"),
    SOURCE_FLAGS,
    COLUMN_FLAGS,
    CPF_FLAGS,
    PREFIX_IDS_FLAG,
    LINK_FLAGS,
    ROLE_FLAGS,
    SETTING_FLAG("model", "score.model", "FILE", "score with this model from doppel train, with no warm-up"),
    READING_FLAGS,
    SWITCH_FLAG("follow", "spout.follow", "keep reading the last file as it grows, as tail -F does"),
    SETTING_FLAG("out", "out", "DIR", "the folder for the result files, when it stops (default: out)"),
    NEWEST_FLAG,
    MASTER_FLAGS,
    RESULT_FILE_FLAGS,
    SWITCH_FLAG("events", "events", "print each result on standard output as a line of JSON when it commits"),
    SHARDS_FLAG,
    THREADS_FLAG,
    KAFKA_FLAGS,
    SERVICE_FLAGS,
    SET_FLAG,
    {0},
};

const struct command serve_command = {
    .name = "serve",
    .summary = "run a topology with an HTTP API, and a page to browse and correct its results",
    .operands = "[INPUT...]",
    .description = "It reads the inputs as doppel run does, and serves until Ctrl-C. It prints a link that\n"
                   "holds a random token; set " TOKEN_VARIABLE " to choose your own.",
    .examples = "doppel serve people.csv --state registry\n"
                "doppel serve --state registry --listen 9000",
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = serve,
};
