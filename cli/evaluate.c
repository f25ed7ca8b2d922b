#include "report/evaluate/evaluate.h"
#include "cli/commands.h"
#include "cli/input_flags.h"
#include "report/evaluate/differences.h"
#include "report/summary.h"
#include "spout/labelled.h"

struct settings {
    struct topology_flags input;
    struct verdict_form form;
    char *true_pairs, *since;
    bool link, json;
};

static json_t *measure(const struct settings *settings, const struct spout_settings *input,
                       const struct text_list *operands, struct error *error)
{
    const char *path = operands->items[0];
    if (settings->true_pairs)
        return evaluate_by_pairs(path, &settings->form, settings->true_pairs, &input->reading, error);
    const struct text_list records = {operands->items + 1, operands->count - 1, 0};
    struct text_pool ids = {0};
    struct truth truth = {.across_inputs = settings->link};
    json_t *quality = labelled_read(&records, input, &ids, &truth, NULL, NULL, error)
                          ? NULL
                          : evaluate_by_records(path, &settings->form, records.items[0], &ids, &truth, error);
    text_pool_free(&ids);
    truth_free(&truth);
    return quality;
}

static void print_quality(json_t *quality, bool as_json)
{
    if (as_json) {
        json_dumpf(quality, stdout, JSON_REAL_PRECISION(12));
        putchar('\n');
    } else {
        summary_line(stdout, "pairs", "%s claimed, %s correct", GROUPED_IN(quality, "claimed_pairs"),
                     GROUPED_IN(quality, "correct_pairs"));
        summary_print_quality(stdout, quality);
        if (json_object_get(quality, "false_pairs"))
            summary_line(stdout, "labels", "only the labelled pairs count: %s true, %s false",
                         GROUPED_IN(quality, "true_pairs"), GROUPED_IN(quality, "false_pairs"));
    }
}

static int list_differences(const struct settings *settings, const struct text_list *operands,
                            struct error *error)
{
    if (operands->count > 1 || settings->true_pairs || settings->link)
        return error_set(error, STATUS_USAGE,
                         "--since compares two results and takes no truth; leave out the records, "
                         "--true-pairs and --link");
    json_t *counts = differences_list(settings->since, operands->items[0], &settings->form,
                                      settings->json ? NULL : stdout, error);
    if (!counts)
        return -1;
    if (settings->json) {
        json_dumpf(counts, stdout, 0);
        putchar('\n');
    } else {
        summary_line(
            stderr, "records", "%s unchanged, %s merged, %s split, %s regrouped, %s added, %s removed",
            GROUPED_IN(counts, "unchanged"), GROUPED_IN(counts, "merged"), GROUPED_IN(counts, "split"),
            GROUPED_IN(counts, "regrouped"), GROUPED_IN(counts, "added"), GROUPED_IN(counts, "removed"));
    }
    json_decref(counts);
    return 0;
}

static int run(void *flags, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = flags;
    if (settings->since)
        return list_differences(settings, operands, error);
    if (settings->link && operands->count < 3)
        return error_set(error, STATUS_USAGE,
                         "--link counts the pairs across inputs; give two or more files of records after %s",
                         operands->items[0]);
    if ((operands->count > 1) == (settings->true_pairs != NULL))
        return error_set(error, STATUS_USAGE,
                         "give one truth: the files of records after %s, or --true-pairs FILE",
                         operands->items[0]);
    struct topology topology;
    json_t *quality = input_flags_load(&settings->input, &topology, error)
                          ? NULL
                          : measure(settings, topology.nodes[0].settings, operands, error);
    topology_free(&topology);
    if (!quality)
        return -1;
    print_quality(quality, settings->json);
    json_decref(quality);
    return 0;
}

static const struct option options[] = {
    {"true_pairs", OPTION_TEXT, offsetof(struct settings, true_pairs), .value_name = "FILE",
     .help = "in place of the records: a file of all the true pairs, or of labelled pairs"},
    {"link", OPTION_BOOL, offsetof(struct settings, link),
     .help = "count only the pairs across files of records, as doppel run --link does"},
    {"since", OPTION_TEXT, offsetof(struct settings, since), .value_name = "FILE",
     .help = "in place of a truth: list what has changed since this earlier file of clusters"},
    {"pairs", OPTION_LIST, offsetof(struct settings, form.pair_columns), .value_name = "COL,COL",
     .help = "RESULT holds pairs, with their ids in these columns"},
    {"clusters", OPTION_LIST, offsetof(struct settings, form.cluster_columns), .value_name = "COL,COL",
     .help = "RESULT holds clusters: the id's column, then the cluster's"},
    {"json", OPTION_BOOL, offsetof(struct settings, json), .help = "print the figures as JSON"},
    COLUMN_FLAGS,
    PREFIX_IDS_FLAG,
    READING_FLAGS,
    {0},
};

const struct command evaluate_command = {
    .name = "evaluate",
    .summary = "give the precision and recall of a file of pairs or clusters, from any tool",
    .operands = "RESULT [RECORDS...]",
    .description = "The truth is a column of the records, or their Febrl ids, or a file of true pairs. "
                   "Clusters count as\n"
                   "all the pairs within them. A RESULT whose header is not a known one is taken as pairs, "
                   "by its first\n"
                   "two columns. Those of a RESULT with no header are column_1, column_2 and so on. The "
                   "flags from --id on\n"
                   "say how to read the truth's files, not RESULT.",
    .examples = "doppel evaluate out/clusters.csv datasets/sample.csv\n"
                "doppel evaluate theirs.csv people.csv --truth person --clusters key,group\n"
                "doppel evaluate out/pairs.csv --true-pairs reviewed.csv --json\n"
                "doppel evaluate new/clusters.csv --since old/clusters.csv",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
