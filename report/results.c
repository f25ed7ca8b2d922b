#include "report/results.h"

#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "report/csv_file.h"
#include "report/html/page.h"
#include "report/load.h"
#include "report/merged.h"
#include "report/stale_files.h"
#include "report/summary.h"

#define REPORT_FORMAT 1
#define REPORT_FILE "report.json"
#define PAGE_FILE "report.html"

/* The files of clusters need the changes. */
static const struct section *const sections[] = {
    &rows_section,        &pairs_section,   &changes_section, &clusters_section,   &estimate_section,
    &cpf_section,         &model_section,   &merged_section,  &provenance_section, &matches_section,
    &near_misses_section, &related_section, &profile_section, &warnings_section,   NULL};

static bool is_same_file(const char *folder, const char *name, const char *input)
{
    char *path = memory_format("%s/%s", folder, name);
    bool same = file_is_same(path, input);
    free(path);
    return same;
}

static void list_all_files(struct text_list *names)
{
    for (const struct section *const *section = sections; *section; section++)
        for (size_t i = 0; i < COUNT_OF((*section)->files) && (*section)->files[i]; i++)
            text_list_add(names, (*section)->files[i]);
    text_list_add(names, REPORT_FILE);
    text_list_add(names, PAGE_FILE);
}

static bool is_a_result(const char *folder, const char *input)
{
    struct text_list names = {0};
    list_all_files(&names);
    bool is_one = false;
    for (size_t i = 0; i < names.count; i++)
        is_one |= is_same_file(folder, names.items[i], input);
    text_list_free(&names);
    return is_one;
}

int results_prepare_folder(const char *folder, const struct text_list *inputs, struct error *error)
{
    for (size_t i = 0; i < inputs->count; i++)
        if (is_a_result(folder, inputs->items[i]))
            return error_set(error, STATUS_USAGE,
                             "the results would overwrite the input %s; choose another folder with --out",
                             inputs->items[i]);
    if (folder_create(folder, 0777, error))
        return -1;
    return access(folder, W_OK | X_OK)
               ? error_system(error, STATUS_USAGE, "cannot write results in %s", folder)
               : 0;
}

static bool applies(const struct section *section, const struct results *results)
{
    return (!section->trait || results_find_bolt(results, section->trait)) &&
           (!section->is_wanted || section->is_wanted(results));
}

void results_list_files(const struct results *results, struct text_list *names)
{
    for (const struct section *const *section = sections; *section && !results->no_csv; section++)
        for (size_t i = 0; i < COUNT_OF((*section)->files) && (*section)->files[i]; i++)
            if (applies(*section, results))
                text_list_add(names, (*section)->files[i]);
    text_list_add(names, REPORT_FILE);
    text_list_add(names, PAGE_FILE);
}

static int remove_stale_files(const struct results *results, struct error *error)
{
    struct text_list known = {0}, written = {0};
    list_all_files(&known);
    results_list_files(results, &written);
    int result = stale_files_remove(results, &known, &written, error);
    text_list_free(&known);
    text_list_free(&written);
    return result;
}

static int write_report(const struct results *results, const json_t *examples, struct error *error)
{
    struct new_file file;
    if (remove_stale_files(results, error) || new_file_open_in(&file, results->folder, PAGE_FILE, error))
        return -1;
    page_write(file.stream, results->report, examples, results->no_examples ? NULL : results->profile_report);
    if (new_file_commit(&file, error) || new_file_open_in(&file, results->folder, REPORT_FILE, error))
        return -1;
    json_dumpf(results->report, file.stream, JSON_INDENT(2) | JSON_REAL_PRECISION(12));
    fputc('\n', file.stream);
    return new_file_commit(&file, error);
}

static int add_stored_run(const struct results *results, struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(results->store, KEY_META, LAST_RUN_FIELD, &text, error);
    json_t *run = json_loads(buffer_text(&text), 0, NULL);
    json_object_set(results->report, "run",
                    run && count_in(run, "number") == results->state->run ? run : json_null());
    json_decref(run);
    buffer_free(&text);
    return result;
}

int results_write(struct results *results, json_t *run, double started_at, struct error *error)
{
    const struct state *state = results->state;
    results->report = json_pack("{si ss}", "format", REPORT_FORMAT, "doppel", DOPPEL_VERSION);
    results->run = run;
    results->truth.across_inputs = truth_is_across_inputs(state->topology);
    if (run && results->truth.across_inputs && state->inputs == 1)
        log_warning("--link compares records of different inputs, and there has been only one input");
    int result = results_load(results, error);
    for (const struct section *const *section = sections; !result && *section; section++)
        if ((*section)->write && applies(*section, results))
            result = (*section)->write(results, error);
    json_t *examples =
        results->no_examples || !json_object_get(results->report, "pairs") ? NULL : json_object();
    if (!result && examples)
        result = examples_fetch(&results->examples, &results->truth, &results->oldest, results->store,
                                &state->schema, examples, error);
    if (!result && examples)
        result =
            examples_fetch_largest(&results->oldest, &results->sizes, &results->ids, &results->stable_ids,
                                   results->store, &state->schema, examples, error);
    if (run) {
        json_object_set_new(run, "seconds", json_real(clock_seconds() - started_at));
        json_object_set_new(results->report, "run", run);
    } else if (!result) {
        result = add_stored_run(results, error);
    }
    json_object_set(results->report, "topology", state->topology);
    result = result ? -1 : write_report(results, examples, error);
    json_decref(examples);
    return result;
}

void results_summarise(const struct results *results, bool verbose, FILE *out)
{
    const json_t *run = json_object_get(results->report, "run");
    for (const struct section *const *section = sections; *section; section++)
        if ((*section)->summarise && applies(*section, results))
            (*section)->summarise(results->report, out);
    if (json_object_get(results->report, "pairs"))
        summary_print_stray_id(out, &results->truth);
    if (json_is_true(json_object_get(run, "interrupted")))
        summary_line(out, "stopped", "on request; the results cover what had been read");
    if (count_in(run, "restarts"))
        summary_line(out, "restarts", "%s", GROUPED_IN(run, "restarts"));
    char folder[400];
    if (json_is_object(run))
        summary_line(out, "time", "%.2f s", real_in(run, "seconds"));
    struct text_list names = {0};
    struct buffer files = {0};
    results_list_files(results, &names);
    for (size_t i = 0; i < names.count; i++)
        buffer_format(&files, "%s%s", i ? ", " : "", names.items[i]);
    summary_line(out, "results", "%s: %s", text_printable(results->folder, folder, sizeof folder),
                 buffer_text(&files));
    text_list_free(&names);
    buffer_free(&files);
    if (verbose && json_is_object(run))
        summary_print_run(run, out);
}

int results_write_matches(const struct results *results, const struct buffer *matches, FILE *out,
                          struct error *error)
{
    struct csv_file table;
    if (csv_file_open(&table, results, "pairs.csv", "id_a,id_b,score", error))
        return -1;
    const struct match *match = (const void *)matches->bytes;
    size_t count = matches->size / sizeof *match;
    struct tally tally = {0};
    for (size_t i = 0; i < count; i++, match++) {
        csv_file_text(&table, results_id(results, match->earlier));
        csv_file_text(&table, results_id(results, match->later));
        csv_file_score(&table, match->score);
        csv_file_end_row(&table);
        truth_tally_pair(&results->truth, match->earlier, match->later, &tally);
    }
    json_t *quality = truth_quality(&results->truth, tally);
    summary_line(out, "pairs", "%s", text_grouped(count).text);
    summary_print_quality(out, quality);
    summary_print_stray_id(out, &results->truth);
    json_decref(quality);
    return csv_file_close(&table, 0, error);
}

void results_free(struct results *results)
{
    merged_files_free(results->merged);
    json_decref(results->report);
    text_pool_free(&results->ids);
    truth_free(&results->truth);
    array_free(&results->oldest);
    raw_values_free(&results->sample);
    array_free(&results->sizes);
    array_free(&results->stable_ids);
    ages_free(&results->ages);
    free(results->touched);
    examples_free(&results->examples);
    json_decref(results->profile_report);
}
