#include "cli/commands.h"
#include "cli/input_flags.h"
#include "cli/kafka_flags.h"
#include "cli/preview.h"
#include "cli/stored.h"
#include "runtime/supervisor/outcome.h"

struct settings {
    struct topology_flags flags;
    struct stored_flags stored;
    bool dry_run;
};

static int rebuild(void *untyped, const struct text_list *operands, struct error *error)
{
    (void)operands;
    const struct settings *settings = untyped;
    struct stored stored;
    struct topology topology = {0};
    const char *other = settings->flags.topology;
    bool failed =
        stored_open_unbuilt(&stored, &settings->stored, error) ||
        (other ? topology_load(&topology, other, error) : stored_load_topology(&stored, &topology, error)) ||
        topology_flags_apply(&settings->flags, &topology, error) ||
        (settings->dry_run ? preview_change(&stored, &topology, RUN_REBUILD, NULL, error)
                           : stored_lend_home(&stored, &settings->stored, &topology, error) ||
                                 outcome_produce(RUN_REBUILD, &topology, &stored.backend, error));
    topology_free(&topology);
    stored_close(&stored);
    return failed ? -1 : 0;
}

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    {"dry_run", OPTION_BOOL, offsetof(struct settings, dry_run),
     .help = "change nothing, and list the records whose clusters would change"},
    TOPOLOGY_FLAG,
    SETTING_FLAG("threshold", DECIDING_THRESHOLD, "T", "the least score of a pair"),
    SETTING_FLAG("truth", "spout.truth_column", "COL", "the column that says which records are one entity"),
    EVIDENCE_FLAGS,
    ROLE_FLAGS,
    SETTING_FLAG("model", "score.model", "FILE", "score with this model from doppel train"),
    SETTING_FLAG("out", "out", "DIR", "the folder for the result files (default: out)"),
    NEWEST_FLAG,
    MASTER_FLAGS,
    SHARDS_FLAG,
    THREADS_FLAG,
    VERBOSE_FLAG,
    KAFKA_SINK_FLAGS,
    SET_FLAG,
    {0},
};

const struct command rebuild_command = {
    .name = "rebuild",
    .summary = "work out a state's results again from its records, for new settings or a new model",
    .description =
        "The state keeps its settings, and a model given with --model, but for what is given here.\n"
        "--topology replaces them all.\n"
        "If it is interrupted, run it again. Later runs on the state have the new settings.",
    .examples = "doppel rebuild --state registry --threshold 0.9 --dry-run\n"
                "doppel rebuild --state registry --model model.json",
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = rebuild,
};
