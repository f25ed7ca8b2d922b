#include "report/html/page.h"

#include "common/base/embed.h"
#include "report/html/parts.h"

#define MOST_INPUTS_NAMED 3

EMBED(page_style, "report/html/style.css");

static void write_tile(FILE *out, const char *label, const char *figure)
{
    fprintf(out, "<div><dt>%s</dt><dd>%s</dd></div>\n", label, figure);
}

static void write_header(FILE *out, const json_t *report)
{
    const json_t *run = json_object_get(report, "run"), *inputs = json_object_get(run, "inputs");
    fputs("<header><h1>Duplicates report</h1><p>Topology <b>", out);
    markup_text(out, text_in(json_object_get(report, "topology"), "name"));
    fputs("</b>", out);
    if (json_is_object(run))
        fprintf(out, " · run %s read ", GROUPED_IN(run, "number"));
    for (size_t i = 0; i < json_array_size(inputs) && i < MOST_INPUTS_NAMED; i++) {
        fputs(i ? ", " : "", out);
        markup_text(out, json_string_value(json_array_get(inputs, i)));
    }
    if (json_array_size(inputs) > MOST_INPUTS_NAMED)
        fprintf(out, " and %zu more", json_array_size(inputs) - MOST_INPUTS_NAMED);
    if (json_is_object(run))
        fprintf(out, " in %.2f s%s", real_in(run, "seconds"),
                json_is_true(json_object_get(run, "interrupted")) ? ", until it was stopped" : "");
    fputs(" · doppel " DOPPEL_VERSION "</p></header>\n", out);
}

static void write_quality(FILE *out, const json_t *quality, bool of_clusters)
{
    fputs("<dl class='tiles quality'>\n", out);
    write_tile(out, "Precision", summary_percent(json_object_get(quality, "precision")).text);
    write_tile(out, "Recall", summary_percent(json_object_get(quality, "recall")).text);
    write_tile(out, "F1", summary_percent(json_object_get(quality, "f1")).text);
    uint64_t correct = count_in(quality, "correct_pairs");
    fprintf(out,
            "</dl>\n<p class='note'>%s <b>%s</b> of the <b>%s</b> %s, by %s, and <b>%s</b> false. "
            "Recall counts them all, those lost in blocking too.%s</p>\n",
            of_clusters ? "The clusters hold" : "The pairs include", text_grouped(correct).text,
            GROUPED_IN(quality, "true_pairs"), summary_true_pairs_name(quality), summary_truth_name(quality),
            text_grouped(count_in(quality, "claimed_pairs") - correct).text,
            json_is_true(json_object_get(quality, "across_inputs"))
                ? " Pairs within one input are left out of every count."
                : "");
}

static void write_interval(FILE *out, const char *label, const json_t *interval)
{
    if (json_is_object(interval))
        fprintf(out, "<div><dt>%s: %.1f%% to %.1f%%</dt><dd>%.1f%%</dd></div>\n", label,
                100 * real_in(interval, "low"), 100 * real_in(interval, "high"),
                100 * real_in(interval, "value"));
}

static void write_estimate(FILE *out, const json_t *estimate)
{
    const json_t *precision = json_object_get(estimate, "precision"),
                 *recall = json_object_get(estimate, "recall"),
                 *threshold = json_object_get(estimate, "threshold");
    fputs("<dl class='tiles quality' id='estimate'>\n", out);
    write_interval(out, "Estimated precision", precision);
    write_interval(out, "Estimated recall", recall);
    fprintf(
        out,
        "</dl>\n<p class='note'>From an audit, with 95%% intervals: <b>%s</b> answers about pairs within "
        "clusters, and <b>%s</b> about pairs between them. This recall cannot see duplicates that had too "
        "little in common to come near a link.",
        GROUPED_IN(precision, "answers"), GROUPED_IN(recall, "answers"));
    if (count_in(estimate, "unanswered"))
        fprintf(out, " Questions skipped or answered unsure, and so left out: <b>%s</b>.",
                GROUPED_IN(estimate, "unanswered"));
    if (real_in(threshold, "suggested") != real_in(threshold, "present"))
        fprintf(out, " The answers favour another threshold: <code>doppel rebuild --threshold %g</code>.",
                real_in(threshold, "suggested"));
    else if (json_is_object(threshold))
        fprintf(out, " The answers give no reason to change the threshold of %g.",
                real_in(threshold, "present"));
    fputs("</p>\n", out);
}

static void write_answer(FILE *out, const json_t *report)
{
    const json_t *clusters = json_object_get(report, "clusters"), *pairs = json_object_get(report, "pairs");
    const json_t *rows = json_object_get(report, "rows"),
                 *quality = json_object_get(clusters ? clusters : pairs, "quality");
    fputs("<section id='answer'><dl class='tiles'>\n", out);
    write_tile(out, "Records", GROUPED_IN(report, "records"));
    if (clusters) {
        write_tile(out, "Entities", GROUPED_IN(clusters, "count"));
        write_tile(out, "Duplicates", GROUPED_IN(clusters, "duplicates"));
    } else if (pairs) {
        write_tile(out, "Similar pairs", GROUPED_IN(pairs, "count"));
    }
    if (count_in(rows, "repeated"))
        write_tile(out, "Repeated rows", GROUPED_IN(rows, "repeated"));
    write_tile(out, "Rejected rows", GROUPED_IN(rows, "rejected"));
    fputs("</dl>\n", out);
    const json_t *estimate = json_object_get(report, "estimate");
    if (json_is_object(estimate))
        write_estimate(out, estimate);
    if (json_is_object(quality))
        write_quality(out, quality, clusters);
    else if (quality && !json_is_object(estimate))
        fputs("<p class='note'>There is no truth to measure against. If a column says which records are one "
              "entity, "
              "<code>--truth COLUMN</code> gives precision and recall. If none does, "
              "<code>doppel review --audit</code> estimates them.</p>\n",
              out);
    fputs("</section>\n", out);
}

static void write_warnings(FILE *out, const json_t *warnings)
{
    if (!json_array_size(warnings))
        return;
    fputs("<section id='warnings'>\n", out);
    for (size_t i = 0; i < json_array_size(warnings); i++) {
        fputs("<p><b>", out);
        markup_text(out, text_in(json_array_get(warnings, i), "cause"));
        fputs("</b> ", out);
        markup_text(out, text_in(json_array_get(warnings, i), "way_out"));
        fputs("</p>\n", out);
    }
    fputs("</section>\n", out);
}

static bool has_cpfs(const json_t *cpf)
{
    return count_in(cpf, "new") || count_in(cpf, "duplicate") || count_in(cpf, "invalid");
}

static void write_cpf(FILE *out, const json_t *cpf)
{
    const json_t *bloom = json_object_get(cpf, "bloom"), *count;
    if (!bloom)
        return;
    fprintf(out, "<section id='cpf'><h2>Repeated %s</h2><dl class='tiles'>\n",
            *text_in(cpf, "dose_column")                   ? "doses"
            : json_is_true(json_object_get(cpf, "opaque")) ? "people"
                                                           : "CPFs");
    write_tile(out, "New", GROUPED_IN(cpf, "new"));
    write_tile(out, "Duplicate", GROUPED_IN(cpf, "duplicate"));
    write_tile(out, "Invalid", GROUPED_IN(cpf, "invalid"));
    write_tile(out, "Missing", GROUPED_IN(cpf, "missing"));
    fputs("</dl>\n<p class='note'>From the column <b>", out);
    markup_text(out, text_in(cpf, "column"));
    fputs("</b>", out);
    const char *reason;
    json_object_foreach(json_object_get(cpf, "reasons"), reason, count)
    {
        fputs("; ", out);
        markup_text(out, reason);
        fprintf(out, ": %s", text_grouped((uint64_t)json_integer_value(count)).text);
    }
    fprintf(out,
            ". The Bloom filter had <b>%s</b> hits. The exact check confirmed <b>%s</b> and cleared "
            "<b>%s</b> as false "
            "positives, which is %.3f%% of the new keys, where theory predicts %.3f%%.</p></section>\n",
            GROUPED_IN(bloom, "hits"), GROUPED_IN(bloom, "confirmed_repeats"),
            GROUPED_IN(bloom, "false_positives"), 100 * real_in(bloom, "false_positive_rate"),
            100 * real_in(bloom, "predicted_rate"));
}

void page_write(FILE *out, const json_t *report, const json_t *examples, const json_t *profile)
{
    fprintf(out,
            "<!DOCTYPE html>\n<html lang='en'><head><meta charset='utf-8'>\n"
            "<meta http-equiv='Content-Security-Policy' content=\"default-src 'none'; style-src "
            "'unsafe-inline'\">\n"
            "<meta name='viewport' content='width=device-width, initial-scale=1'>\n"
            "<title>Duplicates report</title>\n<style>\n%s</style></head>\n<body>\n",
            page_style);
    write_header(out, report);
    write_answer(out, report);
    write_warnings(out, json_object_get(report, "warnings"));
    bool has_pairs = json_object_get(report, "pairs");
    if (!has_pairs) /* the CPF check is then the main result, and goes first */
        write_cpf(out, json_object_get(report, "cpf"));
    bool shows_values = page_write_columns(out, profile ? profile : json_object_get(report, "profile"));
    bool shows_records = page_write_largest(out, examples);
    shows_records |= page_write_examples(out, examples);
    page_write_plots(out, report);
    page_write_weights(out, json_object_get(report, "model"));
    if (has_pairs && has_cpfs(json_object_get(report, "cpf")))
        write_cpf(out, json_object_get(report, "cpf"));
    page_write_topology(out, report);
    fputs("<footer>", out);
    if (shows_records || shows_values)
        fprintf(out, "%s: to share this page, make it with <code>--no-examples</code>.",
                shows_records ? "The examples are real records"
                              : "The columns' values are those of real records");
    else
        fputs("This page shows nothing from any record.", out);
    fputs(" The same figures are in report.json.</footer>\n</body></html>\n", out);
}
