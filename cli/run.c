#include <unistd.h>

#include "cli/commands.h"
#include "cli/input_flags.h"
#include "cli/kafka_flags.h"
#include "runtime/supervisor/outcome.h"

static int choose_inputs(const struct topology *topology, const struct text_list *operands,
                         struct error *error)
{
    struct text_list *inputs = topology_flags_name_inputs(topology, operands);
    if (topology_flags_has_inputs(topology))
        return 0;
    if (isatty(STDIN_FILENO))
        return error_set(error, STATUS_USAGE,
                         "name an input file, or - for standard input; see doppel run --help");
    text_list_add(inputs, "-");
    return 0;
}

static int run(void *flags, const struct text_list *operands, struct error *error)
{
    struct topology topology;
    int result =
        topology_flags_load(flags, &topology, error) ? -1 : choose_inputs(&topology, operands, error);
    if (!result)
        result = outcome_produce(RUN_FEED, &topology, NULL, error);
    topology_free(&topology);
    return result;
}

static const struct option options[] = {
    TOPOLOGY_FLAG,
    SETTING_FLAG("threshold", DECIDING_THRESHOLD, "T", "the least score of a pair, above 0 and at most 1"),
    SOURCE_FLAGS,
    COLUMN_FLAGS,
    CPF_FLAGS,
    PREFIX_IDS_FLAG,
    LINK_FLAGS,
    SETTING_FLAG(
        "near_misses", "near_misses", "N",
        "with a reference list: write up to N rows of it that are like each record, but do not match"),
    ROLE_FLAGS,
    SETTING_FLAG("model", "score.model", "FILE", "score with this model from doppel train, with no warm-up"),
    SWITCH_FLAG("strict", "spout.strict", "stop at the first bad row; without this it goes to rejects.csv"),
    SETTING_FLAG("max_rejects", "spout.max_rejects", "N|P%",
                 "end with status 2 if more rows than this were rejected"),
    READING_FLAGS,
    SETTING_FLAG(
        "state", "state", "DIR",
        "keep the state in this folder, so that a later run adds to it and an interrupted one resumes"),
    SETTING_FLAG(
        "redis", "redis", "URL",
        "keep it in your own Redis: redis://[:PASSWORD@]HOST:PORT[/DB], rediss://... or unix://PATH"),
    SETTING_FLAG("name", "name", "NAME", "what the Redis keys start with (default: the topology's name)"),
    SHARDS_FLAG,
    THREADS_FLAG,
    SETTING_FLAG("out", "out", "DIR", "the folder for the result files (default: out)"),
    NEWEST_FLAG,
    MASTER_FLAGS,
    SWITCH_FLAG("only_changed", "only_changed",
                "with a lasting state, write the rows of only the new and changed clusters"),
    RESULT_FILE_FLAGS,
    VERBOSE_FLAG,
    SWITCH_FLAG("events", "events", "print each result on standard output as a line of JSON when it commits"),
    SWITCH_FLAG(
        "reread", "spout.reread",
        "read again the rows that the state has had, to give rejected ones another try with other options"),
    SWITCH_FLAG("readmit", "spout.readmit", "take back the rows that doppel forget keeps out"),
    SWITCH_FLAG("follow", "spout.follow", "keep reading the last file as it grows, as tail -F does"),
    KAFKA_FLAGS,
    SERVICE_FLAGS,
    SET_FLAG,
    {0},
};

const struct command run_command = {
    .name = "run",
    .summary = "run a topology on files or standard input",
    .operands = "[INPUT...]",
    .description = "Each INPUT is CSV or JSON Lines, perhaps gzipped; - is standard input. Flags override "
                   "the topology.\n"
                   "Ctrl-C finishes the records under way and writes the results.",
    .examples = "doppel run people.csv\n"
                "doppel run people.csv --topology jaccard --threshold 0.8 --out similar\n"
                "doppel run tuesday.csv --state registry\n"
                "doppel run contacts.csv --source shop --full --state registry\n"
                "xzcat people.csv.xz | doppel run - --events\n"
                "doppel run --kafka localhost:9092 --topic people --columns id,name,born --state registry",
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct topology_flags),
    .run = run,
};
