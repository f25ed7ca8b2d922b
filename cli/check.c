#include "cli/commands.h"
#include "cli/topology_flags.h"
#include "runtime/topology/shipped.h"

struct settings {
    struct topology_flags flags;
    bool list, yaml;
};

static int print_shipped(const char *name, struct error *error)
{
    const char *text = shipped_text(name, error);
    if (!text)
        return -1;
    fputs(text, stdout);
    return 0;
}

static int check(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    const char *name = operands->count ? operands->items[0] : NULL;
    if (settings->yaml)
        return print_shipped(name, error);
    if (settings->list) {
        for (const struct shipped_topology *shipped = shipped_topologies; shipped->name; shipped++)
            puts(shipped->name);
        return 0;
    }
    struct topology topology;
    int result =
        topology_load(&topology, name, error) || topology_flags_apply(&settings->flags, &topology, error) ? -1
                                                                                                          : 0;
    const struct kafka_settings *kafka = &config_kafka(&topology.config)->cluster;
    if (!result && kafka->properties.count)
        result = kafka_check_properties(kafka, error);
    if (!result)
        topology_print(&topology, stdout);
    topology_free(&topology);
    return result;
}

static const struct option options[] = {
    SET_FLAG,
    {"list", OPTION_BOOL, offsetof(struct settings, list),
     .help = "list the shipped topologies, the default first"},
    {"yaml", OPTION_BOOL, offsetof(struct settings, yaml),
     .help = "print a shipped topology's YAML, to start your own from"},
    {0},
};

const struct command check_command = {
    .name = "check",
    .summary = "validate a topology, and print its graph and settings",
    .operands = "[FILE|NAME]",
    .examples = "doppel check topology.yaml\n"
                "doppel check jaccard --yaml > mine.yaml",
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = check,
};
