#include "report/profile.h"
#include "bolts/score/settings.h"
#include "cli/commands.h"
#include "cli/input_flags.h"
#include "cli/terminal.h"
#include "matching/profile/infer_profile.h"
#include "matching/profile/profile_report.h"
#include "report/summary.h"
#include "spout/whole.h"

struct settings {
    struct topology_flags flags;
    bool json;
};

struct gathered {
    struct schema schema;
    struct raw_values rows;
};

static void gather(void *context, const struct batch *batch)
{
    struct gathered *gathered = context;
    struct record record;
    for (struct record_cursor at = batch_records(batch, gathered->schema.names.count);
         record_next(&at, &record);)
        raw_values_add(&gathered->rows, &gathered->schema, &record);
}

static void print_values(const json_t *values)
{
    struct buffer text = {0};
    profile_list_values(values, &text);
    char shown[1024];
    printf("%s\n", text_printable(buffer_text(&text), shown, sizeof shown));
    buffer_free(&text);
}

static void print_columns(const json_t *columns)
{
    int widths[2] = {(int)strlen("column"), (int)strlen("role")};
    for (size_t i = 0; i < json_array_size(columns); i++) {
        terminal_make_room(&widths[0], text_in(json_array_get(columns, i), "name"), 0);
        terminal_make_room(&widths[1], text_in(json_array_get(columns, i), "role"), 0);
    }
    printf("%-*s  %-*s  filled  distinct  commonest\n", widths[0], "column", widths[1], "role");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i), *fillers = json_object_get(column, "fillers");
        terminal_print_cell(text_in(column, "name"), widths[0]);
        printf("%-*s  %6s  %8s  ", widths[1], text_in(column, "role"), profile_percent(column, "filled").text,
               GROUPED_IN(column, "distinct"));
        print_values(json_object_get(column, "commonest"));
        if (json_array_size(fillers)) {
            printf("%*s%6s  %8s  ", widths[0] + widths[1] + 4, "",
                   profile_percent(column, "filler_share").text, "fillers");
            print_values(fillers);
        }
    }
}

static void print_portrait(const json_t *profile_report)
{
    bool is_sampled = count_in(profile_report, "sampled") < count_in(profile_report, "records");
    summary_line(stdout, "records", "%s%s%s", GROUPED_IN(profile_report, "records"),
                 is_sampled ? "; the figures are from a sample of " : "",
                 is_sampled ? GROUPED_IN(profile_report, "sampled") : "");
    summary_line(stdout, "entity", "%s", text_in(profile_report, "entity"));
    profile_summarise_others(profile_report, stdout);
    profile_summarise_subjects(profile_report, stdout);
    putchar('\n');
    print_columns(json_object_get(profile_report, "columns"));
    puts("\nFillers count as empty. To correct a guess: --entity WHAT, --role COL=ROLE, --subject "
         "COL=WHAT,\n--also-missing WORD.");
}

static int show(const struct gathered *gathered, const struct score_settings *score, bool as_json,
                struct error *error)
{
    if (!gathered->rows.live_count || !gathered->schema.evidence.count)
        return error_set(error, STATUS_USAGE, "there is nothing to profile: %s",
                         gathered->rows.live_count ? "every column is the id, the truth or ignored"
                                                   : "the input has no records");
    struct words words;
    struct profile profile;
    words_open(&words);
    profile_open(&profile, &gathered->schema);
    bool failed = (score->words && score_read_word_lists(&words, score->words, error)) ||
                  overrides_apply(&score->overrides, &profile, error);
    if (!failed) {
        infer_profile(&profile, &gathered->rows, gathered->rows.live_count, &words);
        json_t *profile_report = json_pack("{sI}", "records", (json_int_t)gathered->rows.live_count);
        json_object_update_new(profile_report, profile_report_make(&profile, &gathered->rows, &words));
        if (as_json) {
            json_dumpf(profile_report, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(6));
            putchar('\n');
        } else {
            print_portrait(profile_report);
        }
        json_decref(profile_report);
    }
    profile_close(&profile);
    words_close(&words);
    return failed ? -1 : 0;
}

static int profile(void *untyped, const struct text_list *inputs, struct error *error)
{
    const struct settings *settings = untyped;
    struct topology topology;
    struct gathered gathered = {0};
    const struct node *score = NULL;
    bool failed =
        topology_flags_load(&settings->flags, &topology, error) ||
        !(score = topology_flags_require_score(&topology, error)) ||
        whole_each_batch(inputs, topology.nodes[0].settings, 0, &gathered.schema, gather, &gathered, error) ||
        show(&gathered, score->settings, settings->json, error);
    raw_values_free(&gathered.rows);
    schema_free(&gathered.schema);
    topology_free(&topology);
    return failed ? -1 : 0;
}

static const struct option options[] = {
    {"json", OPTION_BOOL, offsetof(struct settings, json), .help = "print JSON"},
    TOPOLOGY_FLAG,
    COLUMN_FLAGS,
    PREFIX_IDS_FLAG,
    ROLE_FLAGS,
    READING_FLAGS,
    SET_FLAG,
    {0},
};

const struct command profile_command = {
    .name = "profile",
    .summary = "show what each column holds, and what a row is",
    .operands = "INPUT...",
    .description =
        "Prints what doppel run would infer: each column's role, how full it is, its commonest values and "
        "its\n"
        "fillers, which people type where they have no value; and the entity that a row stands for.",
    .examples = "doppel profile people.csv\n"
                "doppel profile shops.csv --entity organisation --role contact=none --json",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = profile,
};
