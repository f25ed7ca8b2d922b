#include "cli/commands.h"
#include "cli/stored.h"
#include "report/results.h"
#include "runtime/topology/catalogue.h"

struct settings {
    struct stored_flags stored;
    char *out;
    bool no_examples, csv, raw_csv, related, verbose;
};

static int write_results(const struct settings *settings, const struct stored *stored, struct error *error)
{
    struct topology topology;
    struct results results = {.store = stored->store,
                              .state = &stored->state,
                              .bolt_types = bolt_types,
                              .folder = settings->out,
                              .merge = &topology.config.merge,
                              .raw_csv = settings->raw_csv,
                              .no_csv = !settings->csv && !settings->raw_csv && !settings->related,
                              .no_examples = settings->no_examples};
    int result = topology_from_json(&topology, stored->state.topology, error);
    results.related = settings->related || topology.config.related;
    if (!result)
        result = results_write(&results, NULL, 0, error);
    if (!result)
        results_summarise(&results, settings->verbose, stderr);
    results_free(&results);
    topology_free(&topology);
    return result;
}

static int run(void *flags, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = flags;
    struct stored stored;
    bool failed = stored_open(&stored, &settings->stored, error) ||
                  results_prepare_folder(settings->out, operands, error) ||
                  write_results(settings, &stored, error);
    stored_close(&stored);
    return failed ? -1 : 0;
}

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    {"out", OPTION_TEXT, offsetof(struct settings, out), "out", .value_name = "DIR",
     .help = "the folder for report.html and report.json"},
    {"no_examples", OPTION_BOOL, offsetof(struct settings, no_examples),
     .help = "show no record, so that the report can be shared"},
    {"csv", OPTION_BOOL, offsetof(struct settings, csv),
     .help = "write the CSV result files too, as a run does"},
    {"raw_csv", OPTION_BOOL, offsetof(struct settings, raw_csv),
     .help = "the same, with cells as they are, even those that a spreadsheet would run as formulas"},
    {"related", OPTION_BOOL, offsetof(struct settings, related),
     .help = "write the CSV files, and related.csv even if the state's runs do not"},
    {"verbose", OPTION_BOOL, offsetof(struct settings, verbose),
     .help = "end the summary with each node's tuples and counters"},
    {0},
};

const struct command report_command = {
    .name = "report",
    .summary = "write the report of a stored state",
    .description =
        "A topology may be running on the state. If none is, records that have expired are deleted first.",
    .examples = "doppel report --state registry --no-examples --out shared\n"
                "doppel report --redis redis://localhost:6379 --name patients --csv",
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
