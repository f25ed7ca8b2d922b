#include "bolts/published/ppjoin.h"
#include "cli/commands.h"
#include "cli/labelled.h"
#include "common/base/clock.h"
#include "report/csv_file.h"
#include "report/summary.h"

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

static int write_pairs(const struct settings *settings, const struct labelled *records,
                       const struct buffer *found, struct error *error)
{
    struct csv_file table;
    if (csv_file_open(&table, &(struct results){.folder = settings->out, .raw_csv = settings->raw_csv},
                      "pairs.csv", "id_a,id_b,score", error))
        return -1;
    const struct match *matches = (const void *)found->bytes;
    size_t count = found->size / sizeof *matches;
    struct tally tally = {0};
    for (size_t i = 0; i < count; i++) {
        csv_file_text(&table, text_pool_get(&records->ids, matches[i].earlier));
        csv_file_text(&table, text_pool_get(&records->ids, matches[i].later));
        csv_file_score(&table, matches[i].score);
        csv_file_end_row(&table);
        truth_tally_pair(&records->truth, matches[i].earlier, matches[i].later, &tally);
    }
    json_t *quality = truth_quality(&records->truth, tally);
    summary_line(stderr, "pairs", "%s", text_grouped(count).text);
    summary_print_quality(stderr, quality);
    summary_print_stray_id(stderr, &records->truth);
    json_decref(quality);
    return csv_file_close(&table, 0, error);
}

static int join_records(const struct settings *settings, const struct labelled *records,
                        struct collection *collection, struct error *error)
{
    struct buffer matches = {0};
    struct ppjoin_counts counts =
        ppjoin(collection, settings->threshold, settings->algorithm == ALGORITHM_PPJOIN_PLUS, &matches);
    summary_line(stderr, "records", "%s", text_grouped(text_pool_count(&records->ids)).text);
    summary_line(stderr, "candidates", "%s, of which %s were verified", text_grouped(counts.candidates).text,
                 text_grouped(counts.verified).text);
    int result = write_pairs(settings, records, &matches, error);
    buffer_free(&matches);
    return result;
}

static int run(void *flags, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = flags;
    double started_at = clock_seconds();
    struct spout_settings input = {0};
    struct labelled records = {0};
    struct collection collection = {0};
    bool failed = labelled_settings(&settings->input, &input, error) ||
                  results_prepare_folder(settings->out, operands, error) ||
                  labelled_read(&records, operands, &input, collect, &collection, error) ||
                  join_records(settings, &records, &collection, error);
    collection_free(&collection);
    labelled_free(&records);
    options_free(file_spout.options, &input);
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
