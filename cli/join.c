#include "bolts/published/ppjoin.h"
#include "cli/commands.h"
#include "cli/input_flags.h"
#include "common/base/clock.h"
#include "report/results.h"
#include "report/summary.h"
#include "spout/labelled.h"

enum algorithm {
    ALGORITHM_PPJOIN,
    ALGORITHM_PPJOIN_PLUS
};

struct settings {
    struct topology_flags input;
    enum algorithm algorithm;
    struct ratio threshold;
    char *out;
    bool raw_csv;
};

static void collect(void *collection, const struct batch *batch)
{
    collection_add(collection, batch->parts[PART_TERMS].bytes, batch->header.record_count);
}

static int join_records(const struct settings *settings, struct collection *collection,
                        struct results *results, struct error *error)
{
    struct buffer matches = {0};
    struct ppjoin_counts counts =
        ppjoin(collection, settings->threshold, settings->algorithm == ALGORITHM_PPJOIN_PLUS, &matches);
    summary_line(stderr, "records", "%s", text_grouped(text_pool_count(&results->ids)).text);
    summary_line(stderr, "candidates", "%s, of which %s were verified", text_grouped(counts.candidates).text,
                 text_grouped(counts.verified).text);
    int result = results_write_matches(results, &matches, stderr, error);
    buffer_free(&matches);
    return result;
}

static int run(void *flags, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = flags;
    double started_at = clock_seconds();
    struct topology topology;
    struct results results = {.folder = settings->out, .raw_csv = settings->raw_csv};
    struct collection collection = {0};
    bool failed = input_flags_load(&settings->input, &topology, error) ||
                  results_prepare_folder(settings->out, operands, error) ||
                  labelled_read(operands, topology.nodes[0].settings, &results.ids, &results.truth, collect,
                                &collection, error) ||
                  join_records(settings, &collection, &results, error);
    collection_free(&collection);
    results_free(&results);
    topology_free(&topology);
    if (failed)
        return -1;
    char folder[400];
    summary_line(stderr, "time", "%.2f s", clock_seconds() - started_at);
    summary_line(stderr, "results", "%s: pairs.csv", text_printable(settings->out, folder, sizeof folder));
    return 0;
}

static const struct option options[] = {
    {"algorithm", OPTION_CHOICE, offsetof(struct settings, algorithm), "ppjoin",
     .choices = (const char *const[]){"ppjoin", "ppjoin-plus", NULL},
     .help = "ppjoin-plus adds the suffix filter; the pairs are the same"},
    {"threshold", OPTION_RATIO, offsetof(struct settings, threshold), "0.5", .value_name = "T",
     .help = "the least Jaccard similarity of a pair"},
    COLUMN_FLAGS,
    PREFIX_IDS_FLAG,
    READING_FLAGS,
    {"out", OPTION_TEXT, offsetof(struct settings, out), "out", .value_name = "DIR",
     .help = "the folder for pairs.csv"},
    {"raw_csv", OPTION_BOOL, offsetof(struct settings, raw_csv),
     .help = "write ids as they are, even those that a spreadsheet would run as formulas"},
    {0},
};

const struct command join_command = {
    .name = "join",
    .summary = "find similar pairs with PPJoin or PPJoin+, the published batch algorithms",
    .operands = "INPUT...",
    .description =
        "Reads every record and then joins them, in one process and without Redis. The pairs are those of\n"
        "doppel run --topology jaccard, which streams, and is faster on large inputs.",
    .examples = "doppel join people.csv --algorithm ppjoin-plus --threshold 0.8",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
