#include <strings.h>

#include "cli/answers.h"
#include "cli/commands.h"
#include "common/base/log.h"
#include "formats/reader.h"
#include "query/listing.h"
#include "runtime/control/ask.h"

struct settings {
    struct stored_flags stored;
    char *by;
    bool list, learn;
};

static const char *const column_names[] = {"id_a", "id_b", "decision", "purpose"};
#define NEEDED_COLUMNS 3

struct sheet {
    struct table table;
    size_t columns[COUNT_OF(column_names)];
    json_t *decisions;
    u64_array lines; /* the line that each decision is on */
    size_t bytes;
};

static int find_columns(struct sheet *sheet, struct error *error)
{
    const struct text_list *names = &sheet->table.columns;
    for (size_t i = 0; i < COUNT_OF(column_names); i++) {
        size_t *column = &sheet->columns[i];
        while (*column < names->count && strcasecmp(names->items[*column], column_names[i]))
            ++*column;
        if (*column == names->count && i < NEEDED_COLUMNS)
            return error_set(error, STATUS_USAGE,
                             "%s has no column \"%s\"; its first line must name id_a, id_b and decision",
                             sheet->table.name, column_names[i]);
    }
    return 0;
}

static int read_row(void *context, const struct row *row, struct error *error)
{
    struct sheet *sheet = context;
    if (row->problem)
        return error_set(error, STATUS_USAGE, "%s:%llu: %s; mend the row", sheet->table.name,
                         (unsigned long long)row->line, row->problem);
    if (!*row_cell(row, sheet->columns[2]))
        return 0; /* a question that has no answer yet */
    json_t *decision = json_object();
    for (size_t i = 0; i < COUNT_OF(column_names); i++) {
        const char *cell =
            sheet->columns[i] < sheet->table.columns.count ? row_cell(row, sheet->columns[i]) : "";
        json_object_set_new(decision, column_names[i], json_string(cell));
        sheet->bytes += strlen(cell) + 1;
    }
    json_array_append_new(sheet->decisions, decision);
    array_push(&sheet->lines, row->line);
    if (sheet->bytes + DECISION_MOST_NAME_BYTES >= QUESTION_MOST_BYTES)
        return error_set(error, STATUS_USAGE,
                         "%s:%llu: the decisions pass the limit of 1 MB at a time; split the file",
                         sheet->table.name, (unsigned long long)row->line);
    return 0;
}

static int apply_file(const struct settings *settings, const char *path, struct error *error)
{
    struct sheet sheet = {.decisions = json_array()};
    size_t refused = SIZE_MAX;
    const char *by = answers_author(settings->by, error);
    bool failed = table_open(&sheet.table, path, &(struct reading){0}, error) || !by ||
                  find_columns(&sheet, error) ||
                  reader_each_row(&sheet.table, read_row, NULL, &sheet, error) ||
                  answers_apply(&settings->stored, by, sheet.decisions, &refused, error);
    if (refused < sheet.lines.count)
        error_prepend(error, "nothing was applied: %s:%llu", sheet.table.name,
                      (unsigned long long)sheet.lines.items[refused]);
    if (!failed)
        log_info("applied %s %s", text_grouped(sheet.lines.count).text,
                 sheet.lines.count == 1 ? "decision" : "decisions");
    table_close(&sheet.table);
    json_decref(sheet.decisions);
    array_free(&sheet.lines);
    return failed ? -1 : 0;
}

static int list(const struct stored_flags *flags, struct error *error)
{
    struct stored stored;
    json_t *decisions = stored_open_unbuilt(&stored, flags, error)
                            ? NULL
                            : listing_decisions(stored.store, &stored.state, error);
    stored_close(&stored);
    if (!decisions)
        return -1;
    answers_print(decisions, (const char *const[]){"id_a", "id_b", "decision", "by", "time", "purpose", NULL},
                  stdout);
    json_decref(decisions);
    return 0;
}

static int learn(const struct stored_flags *flags, struct error *error)
{
    json_t *reply = ask_question(flags, RUN_ERASE, json_pack("{ss}", "verb", "learn"), error);
    if (!reply)
        return -1;
    json_decref(reply);
    log_info("judged every pair again by the answers");
    return 0;
}

static int decide(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    if (!operands->count && !settings->list && !settings->learn)
        return error_set(error, STATUS_USAGE,
                         "name a file of decisions, or - for standard input, or give --list");
    if ((operands->count && apply_file(settings, operands->items[0], error)) ||
        (settings->learn && learn(&settings->stored, error)))
        return -1;
    return settings->list ? list(&settings->stored, error) : 0;
}

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    BY_FLAG(offsetof(struct settings, by)),
    {"learn", OPTION_BOOL, offsetof(struct settings, learn),
     .help = "then judge every pair again with what all the answers teach"},
    {"list", OPTION_BOOL, offsetof(struct settings, list),
     .help = "print the stored decisions, as CSV that this command reads"},
    {0},
};

const struct command decide_command = {
    .name = "decide",
    .summary = "say that two records are the same, or different, for good",
    .operands = "[FILE|-]",
    .description =
        "FILE has the columns id_a, id_b and decision: same, different, unsure, or none to withdraw one.\n"
        "Clusters merge or split at once, in a running topology or a stored state. If a row names an "
        "unknown\n"
        "id, or contradicts other decisions, nothing is applied.",
    .examples = "doppel decide answers.csv --state registry\n"
                "doppel decide --list --state registry > decisions.csv",
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = decide,
};
