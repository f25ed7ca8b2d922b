#include "runtime/storm/submit.h"
#include "cli/commands.h"
#include "cli/input_flags.h"
#include "cli/kafka_flags.h"

struct settings {
    struct topology_flags flags;
    struct submit_settings submit;
};

static int submit(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    struct buffer yaml = {0};
    int result = topology_read(operands->items[0], &yaml, error);
    if (!result && strlen(buffer_text(&yaml)) < yaml.size)
        result = error_set(error, STATUS_USAGE, "%s is not UTF-8 text; save it as that", operands->items[0]);
    struct job job = {.source = memory_format("%s", operands->items[0]),
                      .yaml = memory_format("%s", buffer_text(&yaml))};
    for (size_t i = 0; i < settings->flags.sets.count; i++)
        text_list_add(&job.sets, settings->flags.sets.items[i]);
    for (size_t i = 1; i < operands->count; i++)
        text_list_add(&job.inputs, operands->items[i]);
    if (!result)
        result = submit_job(&job, &settings->submit, error);
    job_free(&job);
    buffer_free(&yaml);
    return result;
}

#define AT(member) offsetof(struct settings, submit.member)

static const struct option options[] = {
    SETTING_FLAG("redis", "redis", "URL", "the Redis that keeps the state, as every machine reaches it"),
    SETTING_FLAG("name", "name", "NAME", "the name in Redis and in Storm (default: the topology's name)"),
    SETTING_FLAG("threshold", DECIDING_THRESHOLD, "T", "the least score of a pair, above 0 and at most 1"),
    SHARDS_FLAG,
    THREADS_FLAG,
    SOURCE_FLAGS,
    COLUMN_FLAGS,
    READING_FLAGS,
    KAFKA_FLAGS,
    SET_FLAG,
    {"workers", OPTION_INTEGER, AT(workers), NULL, 1, 1000, .value_name = "N",
     .help = "how many of Storm's worker slots to spread the tasks over (default: one for each shard)"},
    {"storm", OPTION_TEXT, AT(storm), .value_name = "DIR",
     .help = "Storm's folder, whose conf/storm.yaml names the cluster (default: STORM_HOME, or by the PATH)"},
    {"storm_set", OPTION_REPEATED, AT(storm_sets), .value_name = "KEY=VALUE",
     .help = "one of Storm's own settings, such as 'nimbus.seeds=[\"nimbus1\"]'"},
    {"jar", OPTION_TEXT, AT(jar), .value_name = "FILE", .help = "doppel-storm.jar, if it is not installed"},
    {"program", OPTION_TEXT, AT(program), "doppel", .value_name = "PATH",
     .help = "how the cluster's machines run doppel"},
    {"wait", OPTION_REAL, AT(wait), "300", 1, 86400, .value_name = "SECONDS",
     .help = "how long to wait for the tasks to start"},
    {0},
};

const struct command submit_command = {
    .name = "submit",
    .summary = "run a topology on an Apache Storm cluster",
    .operands = "TOPOLOGY [INPUT...]",
    .description =
        "TOPOLOGY is a YAML file or a shipped topology. Every machine needs this version of doppel, and\n"
        "any INPUT under the same path. It returns once the tasks have started, and the topology\n"
        "runs until `doppel kill --redis URL`.",
    .examples = "doppel submit people.yaml --redis redis://db1:6379\n"
                "doppel submit dedup /shared/people.csv --redis redis://db1:6379 --storm /opt/storm",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = submit,
};
