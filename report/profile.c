/* The columns' roles and the entity, as the stored model has them. */
#include "report/profile.h"

#include <math.h>

#include "matching/profile/profile_report.h"
#include "query/stored_model.h"
#include "report/sections.h"
#include "report/summary.h"

#define LONGEST_VALUE 32 /* bytes */
#define MOST_LISTED 24   /* columns in the summary */

struct grouped profile_percent(const json_t *column, const char *key)
{
    struct grouped text;
    double share = real_in(column, key), percent = fmin(round(100 * share), share < 1 ? 99 : 100);
    snprintf(text.text, sizeof text.text, share > 0 && percent < 1 ? "<1%%" : "%.0f%%", percent);
    return text;
}

void profile_list_values(const json_t *values, struct buffer *out)
{
    for (size_t i = 0; i < json_array_size(values); i++) {
        struct cell whole = cell_of_text(text_in(json_array_get(values, i), "value")),
                    cut = cell_cut(whole, LONGEST_VALUE);
        buffer_format(out, "%s%.*s%s (%s)", i ? ", " : "", (int)cut.length, cut.text,
                      cut.length < whole.length ? "…" : "", GROUPED_IN(json_array_get(values, i), "count"));
    }
}

/* Prints the items as a list, unless there are none, and frees them. */
static void print_list(FILE *out, const char *label, struct text_list *items)
{
    struct buffer text = {0};
    char shown[200];
    for (size_t i = 0; i < min_size(items->count, MOST_LISTED); i++)
        buffer_format(&text, "%s%s", i ? ", " : "", text_printable(items->items[i], shown, sizeof shown));
    if (items->count > MOST_LISTED)
        buffer_format(&text, " and %zu more", items->count - MOST_LISTED);
    if (items->count)
        summary_paragraph(out, label, buffer_text(&text));
    buffer_free(&text);
    text_list_free(items);
}

static void add_item(struct text_list *items, char *item)
{
    text_list_add(items, item);
    free(item);
}

void profile_summarise_others(const json_t *profile_report, FILE *out)
{
    static const char *const singles[][2] = {{"id", "id_column"}, {"truth", "truth_column"}};
    char shown[200];
    for (size_t i = 0; i < COUNT_OF(singles); i++)
        if (*text_in(profile_report, singles[i][1]))
            summary_line(out, singles[i][0], "%s",
                         text_printable(text_in(profile_report, singles[i][1]), shown, sizeof shown));
    const json_t *ignored = json_object_get(profile_report, "ignored");
    struct text_list names = {0};
    for (size_t i = 0; i < json_array_size(ignored); i++)
        text_list_add(&names, json_string_value(json_array_get(ignored, i)));
    print_list(out, "ignored", &names);
}

void profile_summarise_subjects(const json_t *profile_report, FILE *out)
{
    const json_t *columns = json_object_get(profile_report, "columns");
    for (enum column_subject subject = SUBJECT_COMPANION; subject < SUBJECT_COUNT; subject++) {
        struct text_list items = {0};
        for (size_t i = 0; i < json_array_size(columns); i++) {
            const json_t *column = json_array_get(columns, i);
            if (strcmp(text_in(column, "subject"), subject_names[subject]))
                continue;
            const json_t *after = json_array_get(columns, i + 1);
            bool goes_on = !strcmp(text_in(after, "subject"), subject_names[subject]) &&
                           !strcmp(text_in(after, "why"), text_in(column, "why"));
            add_item(&items, goes_on
                                 ? memory_format("%s", text_in(column, "name"))
                                 : memory_format("%s (%s)", text_in(column, "name"), text_in(column, "why")));
        }
        print_list(out, subject_names[subject], &items);
    }
}

/* It names no value, since a service's summary ends up in its log. */
static void summarise(const json_t *report, FILE *out)
{
    const json_t *profile_report = json_object_get(report, "profile"),
                 *columns = json_object_get(profile_report, "columns");
    struct text_list roles = {0}, fillers = {0};
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i);
        const char *name = text_in(column, "name"), *role = text_in(column, "role");
        add_item(&roles, strcmp(name, role) ? memory_format("%s=%s", name, role) : memory_format("%s", name));
        if (real_in(column, "filler_share") > 0)
            add_item(&fillers, memory_format("%s of %s", profile_percent(column, "filler_share").text, name));
    }
    if (*text_in(profile_report, "entity"))
        summary_line(out, "entity", "%s", text_in(profile_report, "entity"));
    print_list(out, "roles", &roles);
    profile_summarise_subjects(profile_report, out);
    print_list(out, "fillers", &fillers);
}

static int describe_columns(struct results *results, struct error *error)
{
    int result = 0;
    if (json_is_object(json_object_get(results->report, "model"))) {
        struct model model;
        model_open(&model, &results->state->schema);
        result = stored_model_read(results->store, results->state, &model, error);
        if (!result)
            results->profile_report = profile_report_make(&model.profile, &results->sample, &model.words);
        model_close(&model);
    }
    json_object_set_new(results->report, "profile",
                        results->profile_report ? profile_report_without_values(results->profile_report)
                                                : json_null());
    return result;
}

const struct section profile_section = {
    .trait = BOLT_SCORES, .write = describe_columns, .summarise = summarise};
