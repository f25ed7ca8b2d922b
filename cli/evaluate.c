#include "cli/commands.h"
#include "cli/labelled.h"
#include "common/base/log.h"
#include "report/evaluate/verdicts.h"
#include "report/summary.h"

struct settings {
    struct topology_flags input;
    struct verdict_form form;
    char *true_pairs;
    bool json;
};

struct evaluation {
    struct spout_settings input; /* how to read the truth, be it records or true pairs */
    struct labelled records;
    struct dictionary ids;
    struct verdicts claimed, true_pairs;
    struct tally tally;
};

static int judge_by_records(struct evaluation *evaluation, const struct settings *settings,
                            const struct text_list *operands, struct error *error)
{
    const struct text_list paths = {operands->items + 1, operands->count - 1, 0};
    const struct labelled *records = &evaluation->records;
    const struct verdicts *claimed = &evaluation->claimed;
    if (labelled_read(&evaluation->records, &paths, &evaluation->input, NULL, NULL, error))
        return -1;
    if (truth_stray_id(&records->truth))
        return error_set(error, STATUS_USAGE,
                         "the records have no truth, as the id \"%s\" is not Febrl's like the others; remove "
                         "that row, or name a column with --truth",
                         truth_stray_id(&records->truth));
    if (!records->truth.source)
        return error_set(
            error, STATUS_USAGE,
            "%s has no truth, as its ids are not Febrl's; name the column with --truth, or give --true-pairs",
            paths.items[0]);
    for (uint32_t record = 0; record < text_pool_count(&records->ids); record++)
        dictionary_add(&evaluation->ids, text_pool_get(&records->ids, record),
                       text_pool_length(&records->ids, record));
    if (verdicts_read(&evaluation->claimed, operands->items[0], &settings->form, &evaluation->ids, false,
                      error))
        return -1;
    if (claimed->has_clusters)
        evaluation->tally = truth_tally_clusters(&records->truth, claimed->clusters.items);
    for (size_t i = 0; i < claimed->pairs.count; i++)
        truth_tally_pair(&records->truth, (uint32_t)claimed->pairs.items[i],
                         (uint32_t)(claimed->pairs.items[i] >> 32), &evaluation->tally);
    return 0;
}

static struct tally tally_pairs(const u64_array *claimed, const u64_array *true_pairs)
{
    struct tally tally = {claimed->count, 0};
    for (size_t i = 0, j = 0; i < claimed->count && j < true_pairs->count;) {
        uint64_t a = claimed->items[i], b = true_pairs->items[j];
        tally.correct += a == b;
        i += a <= b;
        j += b <= a;
    }
    return tally;
}

static struct tally tally_clusters(const u32_array *clusters, const u64_array *true_pairs)
{
    struct tally tally = {0};
    uint32_t *sizes = memory_zeroed(clusters->count, sizeof *sizes);
    for (size_t record = 0; record < clusters->count; record++)
        tally.claimed += sizes[clusters->items[record]]++;
    free(sizes);
    for (size_t i = 0; i < true_pairs->count; i++)
        tally.correct +=
            clusters->items[(uint32_t)true_pairs->items[i]] == clusters->items[true_pairs->items[i] >> 32];
    return tally;
}

/* Ids that are spelt differently in the two files, such as 1.0 and 1, would otherwise just score 0. */
static void warn_of_strangers(const struct evaluation *evaluation, const char *path, const char *true_path)
{
    uint32_t stranger = evaluation->claimed.stranger;
    if (stranger != DICTIONARY_ABSENT && evaluation->true_pairs.pairs.count)
        log_warning("%s has a column with no id that is in %s; check that both spell ids alike, as one has "
                    "\"%s\" and the other \"%s\"",
                    path, true_path, text_pool_get(&evaluation->ids.entries, stranger),
                    text_pool_get(&evaluation->ids.entries, 0));
}

static int judge_by_pairs(struct evaluation *evaluation, const struct settings *settings, const char *path,
                          struct error *error)
{
    const struct verdicts *claimed = &evaluation->claimed, *truth = &evaluation->true_pairs;
    const struct verdict_form form = {.true_pairs = &evaluation->input.reading};
    if (verdicts_read(&evaluation->true_pairs, settings->true_pairs, &form, &evaluation->ids, true, error))
        return -1;
    if (truth->has_clusters)
        return error_set(error, STATUS_USAGE,
                         "%s holds clusters, not pairs; give it as the records, with --truth COLUMN",
                         settings->true_pairs);
    if (verdicts_read(&evaluation->claimed, path, &settings->form, &evaluation->ids, true, error))
        return -1;
    warn_of_strangers(evaluation, path, settings->true_pairs);
    evaluation->records.truth = (struct truth){.source = "true_pairs", .true_pairs = truth->pairs.count};
    evaluation->tally = claimed->has_clusters ? tally_clusters(&claimed->clusters, &truth->pairs)
                                              : tally_pairs(&claimed->pairs, &truth->pairs);
    return 0;
}

static void print_quality(const struct evaluation *evaluation, bool as_json)
{
    json_t *quality = truth_quality(&evaluation->records.truth, evaluation->tally);
    if (as_json) {
        json_dumpf(quality, stdout, JSON_REAL_PRECISION(12));
        putchar('\n');
    } else {
        summary_line(stdout, "pairs", "%s claimed, %s correct", GROUPED_IN(quality, "claimed_pairs"),
                     GROUPED_IN(quality, "correct_pairs"));
        summary_print_quality(stdout, quality);
    }
    json_decref(quality);
}

static int run(void *flags, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = flags;
    if ((operands->count > 1) == (settings->true_pairs != NULL))
        return error_set(error, STATUS_USAGE,
                         "give one truth: the files of records after %s, or --true-pairs FILE",
                         operands->items[0]);
    struct evaluation evaluation = {0};
    int result = labelled_settings(&settings->input, &evaluation.input, error);
    if (!result)
        result = settings->true_pairs ? judge_by_pairs(&evaluation, settings, operands->items[0], error)
                                      : judge_by_records(&evaluation, settings, operands, error);
    if (!result)
        print_quality(&evaluation, settings->json);
    options_free(file_spout.options, &evaluation.input);
    labelled_free(&evaluation.records);
    dictionary_free(&evaluation.ids);
    verdicts_free(&evaluation.claimed);
    verdicts_free(&evaluation.true_pairs);
    return result;
}

static const struct option options[] = {
    {"true_pairs", OPTION_TEXT, offsetof(struct settings, true_pairs), .value_name = "FILE",
     .help = "in place of the records: a file of all the true pairs"},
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
                "doppel evaluate out/pairs.csv --true-pairs reviewed.csv --json",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
