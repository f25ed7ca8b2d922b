#include "cli/commands.h"
#include "cli/stored.h"
#include "cli/topology_flags.h"
#include "runtime/topology/shipped.h"
#include "spout/columns.h"

struct settings {
    struct topology_flags flags;
    struct stored_flags stored;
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

static void print_column(const struct schema *schema, const char *name)
{
    char shown[200];
    printf("    %s: %s\n", text_printable(name, shown, sizeof shown), columns_role(schema, name));
}

static int check_stored(const struct settings *settings, struct error *error)
{
    struct stored stored;
    struct topology topology = {0};
    bool failed = stored_open_unbuilt(&stored, &settings->stored, error) ||
                  topology_from_json(&topology, stored.state.topology, error) ||
                  topology_flags_apply(&settings->flags, &topology, error);
    if (!failed) {
        const struct schema *schema = &stored.state.schema;
        topology_print(&topology, stdout);
        fputs("\ncolumns\n", stdout);
        if (schema->id_name)
            print_column(schema, schema->id_name);
        for (size_t field = 0; field < schema->names.count; field++)
            print_column(schema, schema->names.items[field]);
    }
    topology_free(&topology);
    stored_close(&stored);
    return failed ? -1 : 0;
}

static int check(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    const char *name = operands->count ? operands->items[0] : NULL;
    bool is_stored = settings->stored.state || settings->stored.redis || settings->stored.name;
    if (is_stored && (name || settings->yaml || settings->list))
        return error_set(error, STATUS_USAGE,
                         "name either a topology, or a state with --state DIR or --redis URL");
    if (is_stored)
        return check_stored(settings, error);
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
    STORED_FLAGS(offsetof(struct settings, stored)),
    SET_FLAG,
    {"list", OPTION_BOOL, offsetof(struct settings, list),
     .help = "list the shipped topologies, the default first"},
    {"yaml", OPTION_BOOL, offsetof(struct settings, yaml),
     .help = "print a shipped topology's YAML, to start your own from"},
    {0},
};

const struct command check_command = {
    .name = "check",
    .summary = "validate a topology and print its settings, or those that a state remembers",
    .operands = "[FILE|NAME]",
    .examples = "doppel check topology.yaml\n"
                "doppel check jaccard --yaml > mine.yaml\n"
                "doppel check --state registry",
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = check,
};
