/* cpf.csv, and how the Bloom filter fared. */
#include "report/csv_file.h"
#include "report/sections.h"
#include "report/summary.h"

struct listing {
    const struct state *state;
    struct csv_file file;
};

static void add_row(void *context, uint32_t record, const char *const *cells, size_t count)
{
    struct listing *listing = context;
    for (size_t i = 0; i < count; i++)
        csv_file_text(&listing->file, cells[i]);
    csv_file_number(&listing->file, state_origin_of(listing->state, record)->run);
    csv_file_end_row(&listing->file);
}

/* With no column to check, the file is still written, so that an earlier run's cannot pass for this one's. */
static int write_verdicts(struct results *results, struct error *error)
{
    struct listing listing = {.state = results->state};
    if (csv_file_open(&listing.file, results, "cpf.csv", "id,cpf,status,first_id,reason,dose,run", error))
        return -1;
    struct verdict_request request = {results->store, &results->state->schema, &results->ids, add_row,
                                      &listing};
    json_t *figures = results_find_bolt(results, BOLT_GIVES_VERDICTS)->list_verdicts(&request, error);
    json_object_set_new(results->report, "cpf", figures);
    return csv_file_close(&listing.file, figures ? 0 : -1, error);
}

static void summarise(const json_t *report, FILE *out)
{
    const json_t *cpf = json_object_get(report, "cpf"), *bloom = json_object_get(cpf, "bloom");
    if (!bloom)
        return;
    summary_line(out, *text_in(cpf, "dose_column") ? "doses" : "CPFs",
                 "%s new, %s duplicate, %s invalid, %s missing", GROUPED_IN(cpf, "new"),
                 GROUPED_IN(cpf, "duplicate"), GROUPED_IN(cpf, "invalid"), GROUPED_IN(cpf, "missing"));
    summary_line(
        out, "",
        "%s Bloom hits: %s confirmed repeats, %s false positives (%.3f%% of new keys; %.3f%% predicted)",
        GROUPED_IN(bloom, "hits"), GROUPED_IN(bloom, "confirmed_repeats"),
        GROUPED_IN(bloom, "false_positives"), 100 * real_in(bloom, "false_positive_rate"),
        100 * real_in(bloom, "predicted_rate"));
    if (count_in(bloom, "filters") > 1)
        summary_line(
            out, "",
            "the filter passed its capacity of %s and grew, which changes no verdict; see cpf.capacity",
            GROUPED_IN(bloom, "capacity"));
}

const struct section cpf_section = {
    .trait = BOLT_GIVES_VERDICTS, .files = {"cpf.csv"}, .write = write_verdicts, .summarise = summarise};
