#include <strings.h>
#include <time.h>

#include "cli/answers.h"
#include "cli/commands.h"
#include "cli/preview.h"
#include "common/base/file.h"
#include "common/base/log.h"
#include "formats/reader.h"
#include "query/listing.h"
#include "runtime/control/ask.h"

struct settings {
    struct stored_flags stored;
    char *by, *changes;
    bool list, learn, unlearn, dry_run;
};

/* In the order of answers_listed_columns. Only the first three are needed. */
enum column {
    ID_A,
    ID_B,
    DECISION,
    BY,
    TIME,
    PURPOSE,
    COLUMN_COUNT
};

struct sheet {
    struct table table;
    size_t columns[COLUMN_COUNT];
    bool keeps_authors; /* --by was not given */
    json_t *decisions;
    u64_array lines; /* the line that each decision is on */
};

static int find_columns(struct sheet *sheet, struct error *error)
{
    const struct text_list *names = &sheet->table.columns;
    for (size_t i = 0; i < COLUMN_COUNT; i++) {
        size_t *column = &sheet->columns[i];
        while (*column < names->count && strcasecmp(names->items[*column], answers_listed_columns[i]))
            ++*column;
        if (*column == names->count && i <= DECISION)
            return error_set(error, STATUS_USAGE,
                             "%s has no column \"%s\"; its first line must name id_a, id_b and decision",
                             sheet->table.name, answers_listed_columns[i]);
    }
    return 0;
}

/* The time of a row that --list has printed, or -1 for any other row. */
static time_t time_of_listed(const char *const *cells)
{
    struct tm parts = {0};
    const char *rest = strptime(cells[TIME], LISTING_TIME_FORMAT, &parts);
    return rest && !*rest && purpose_parse(cells[PURPOSE]) != PURPOSE_COUNT ? timegm(&parts) : -1;
}

static int read_row(void *context, const struct row *row, struct error *error)
{
    struct sheet *sheet = context;
    if (row->problem)
        return error_set(error, STATUS_USAGE, "%s:%llu: %s; mend the row", sheet->table.name,
                         (unsigned long long)row->line, row->problem);
    const char *cells[COLUMN_COUNT];
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        cells[i] = sheet->columns[i] < sheet->table.columns.count ? row_cell(row, sheet->columns[i]) : "";
    if (!*cells[DECISION])
        return 0; /* a question that has no answer yet */
    json_t *decision =
        json_pack("{ss ss ss ss*}", "id_a", cells[ID_A], "id_b", cells[ID_B], "decision", cells[DECISION],
                  "purpose", purpose_parse(cells[PURPOSE]) == PURPOSE_COUNT ? NULL : cells[PURPOSE]);
    time_t listed_at = time_of_listed(cells);
    if (listed_at >= 0)
        json_object_set_new(decision, "time", json_integer(listed_at));
    /* The list has an apostrophe before a name that a spreadsheet would run as a formula. */
    const char *author = cells[BY] + (*cells[BY] == '\'' && strchr("=+-@", cells[BY][1]));
    if (listed_at >= 0 && sheet->keeps_authors && *author && strlen(author) <= DECISION_MOST_NAME_BYTES)
        json_object_set_new(decision, "by", json_string(author));
    json_array_append_new(sheet->decisions, decision);
    array_push(&sheet->lines, row->line);
    return 0;
}

static void announce(size_t count, const struct applied *applied)
{
    log_info("applied %s %s", text_grouped(count).text, count == 1 ? "decision" : "decisions");
    if (applied->corrections)
        log_info(
            "no open question of doppel review or of its audit asked for %s of them; such a decision binds "
            "its pair, and teaches nothing",
            text_grouped(applied->corrections).text);
}

static int apply_file(const struct settings *settings, const char *path, struct error *error)
{
    struct sheet sheet = {.keeps_authors = !settings->by, .decisions = json_array()};
    struct applied applied = {.refused = SIZE_MAX};
    const char *by = answers_author(settings->by, error);
    bool failed = table_open(&sheet.table, path, &(struct reading){0}, error) || !by ||
                  find_columns(&sheet, error) ||
                  reader_each_row(&sheet.table, read_row, NULL, &sheet, error) ||
                  answers_apply(&settings->stored, by, sheet.decisions, &applied, error);
    if (applied.refused < sheet.lines.count)
        error_prepend(error, "nothing was applied: %s:%llu", sheet.table.name,
                      (unsigned long long)sheet.lines.items[applied.refused]);
    if (!failed)
        announce(sheet.lines.count, &applied);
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
                            : listing_decisions(stored.store, &stored.state, NULL, error);
    stored_close(&stored);
    if (!decisions)
        return -1;
    answers_print(decisions, answers_listed_columns, stdout);
    json_decref(decisions);
    return 0;
}

static json_t *learning_request(const struct settings *settings)
{
    return json_pack("{ss sb}", "verb", "learn", "back", settings->unlearn);
}

static int preview_learning(const struct settings *settings, struct error *error)
{
    struct stored stored;
    struct topology topology = {0};
    json_t *request = learning_request(settings);
    bool failed = stored_open(&stored, &settings->stored, error) ||
                  topology_from_json(&topology, stored.state.topology, error) ||
                  preview_change(&stored, &topology, RUN_ERASE, request, error);
    json_decref(request);
    topology_free(&topology);
    stored_close(&stored);
    return failed ? -1 : 0;
}

static int load_clusters(const struct stored_flags *flags, struct clustering *clustering, struct error *error)
{
    struct stored stored;
    bool failed =
        stored_open(&stored, flags, error) || clustering_load(clustering, stored.store, &stored.state, error);
    stored_close(&stored);
    return failed ? -1 : 0;
}

static int ask_to_learn(const struct settings *settings, struct error *error)
{
    json_t *reply = ask_question(&settings->stored, RUN_ERASE, learning_request(settings), error);
    if (!reply)
        return -1;
    json_decref(reply);
    log_info(
        settings->unlearn
            ? "judged every pair again; the answers that were last learnt from, and any since, now "
              "only bind their own pairs"
            : "judged every pair again by the answers; doppel decide --unlearn takes back what they taught");
    return 0;
}

/* The clusters of a running topology that is picked by its name alone cannot be read. */
static int learn(const struct settings *settings, struct error *error)
{
    const struct stored_flags *flags = &settings->stored;
    if (!flags->state && !flags->redis && !settings->changes)
        return ask_to_learn(settings, error);
    struct clustering before = {0}, after = {0};
    struct new_file file = {0};
    int result = settings->changes ? new_file_open(&file, settings->changes, 0666, error) : 0;
    if (result)
        return -1;
    if (load_clusters(flags, &before, error) || ask_to_learn(settings, error) ||
        load_clusters(flags, &after, error))
        result = -1;
    else
        preview_report(&before, &after, false, file.stream);
    if (settings->changes && result)
        new_file_discard(&file);
    else if (settings->changes)
        result = new_file_commit(&file, error);
    clustering_free(&before);
    clustering_free(&after);
    return result;
}

static int decide(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    bool learns = settings->learn || settings->unlearn;
    if (settings->unlearn && (settings->learn || operands->count))
        return error_set(error, STATUS_USAGE,
                         "--unlearn takes back the last learning; give --learn or a file afterwards");
    if (!operands->count && !settings->list && !learns)
        return error_set(error, STATUS_USAGE,
                         "name a file of decisions, or - for standard input, or give --list");
    if (settings->changes && !learns)
        return error_set(error, STATUS_USAGE, "--changes lists what learning has changed; add --learn");
    if (settings->dry_run && (!learns || operands->count || settings->list || settings->changes))
        return error_set(
            error, STATUS_USAGE,
            "--dry-run shows what --learn or --unlearn would change, and goes with that alone; give any file "
            "of decisions first");
    if (settings->dry_run)
        return preview_learning(settings, error);
    if ((operands->count && apply_file(settings, operands->items[0], error)) ||
        (learns && learn(settings, error)))
        return -1;
    return settings->list ? list(&settings->stored, error) : 0;
}

static const struct option options[] = {
    STORED_FLAGS(offsetof(struct settings, stored)),
    BY_FLAG(offsetof(struct settings, by)),
    {"learn", OPTION_BOOL, offsetof(struct settings, learn),
     .help = "then judge every pair again with what a review's answers teach"},
    {"unlearn", OPTION_BOOL, offsetof(struct settings, unlearn),
     .help = "take back the last learning; its answers go on binding their own pairs"},
    {"dry_run", OPTION_BOOL, offsetof(struct settings, dry_run),
     .help = "with either: change nothing, and list the records whose clusters would change"},
    {"changes", OPTION_TEXT, offsetof(struct settings, changes), .value_name = "FILE",
     .help = "with either: list there the records whose clusters have changed"},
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
                "doppel decide --learn --dry-run --state registry\n"
                "doppel decide --list --state registry > decisions.csv",
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = decide,
};
