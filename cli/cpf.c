/* `doppel cpf` and its subcommands. The experiment has a file of its own. */
#include <inttypes.h>

#include "bolts/cpf/registry.h"
#include "cli/commands.h"
#include "cli/stored.h"
#include "cpf/check.h"
#include "cpf/journal.h"
#include "cpf/post.h"
#include "cpf/set_file.h"
#include "cpf/update.h"

/* Each subcommand fills in the members that its table of options names. */
struct settings {
    struct stored_flags stored;
    struct list_settings list;
    struct cpf_recipe recipe;
    struct cpf_addition addition;
    struct post_settings post;
    char *out, *date, *date_column;
};

#define AT(member) offsetof(struct settings, member)
#define AFTER_FIRST(list) (&(struct text_list){(list)->items + 1, (list)->count - 1, 0})

// clang-format off
#define LIST_FLAGS \
    {"cpf", OPTION_TEXT, AT(list.cpf), .value_name = "COL", \
     .help = "the column of CPFs in a list with a header (default: the one named cpf)"}, \
    {"dose", OPTION_TEXT, AT(list.dose), .value_name = "DOSE|COL", \
     .help = "the dose, such as 2 or booster, or the list's column of doses"}
#define RECIPE_FLAGS \
    {"out", OPTION_TEXT, AT(recipe.out), .value_name = "FILE", .help = "the file to write"}, \
    {"exact", OPTION_BOOL, AT(recipe.exact), \
     .help = "make an exact set, with no false positives, in place of a Bloom filter"}, \
    {"capacity", OPTION_INTEGER, AT(recipe.capacity), NULL, 1, CPF_SET_MOST_CAPACITY, .value_name = "N", \
     .help = "the people to size the filter for (default: as many as there are now)"}, \
    {"bits_per_item", OPTION_REAL, AT(recipe.bits_per_item), NULL, 1, 64, .value_name = "B", \
     .help = "the filter's bits for each person (default: 10)"}, \
    {"error_rate", OPTION_REAL, AT(recipe.error_rate), NULL, 1e-9, 0.5, .value_name = "P", \
     .help = "size the filter by its false positives when full, such as 0.001"}, \
    {"hashes", OPTION_INTEGER, AT(recipe.hashes), NULL, 1, BLOOM_MOST_HASHES, .value_name = "K", \
     .help = "the filter's number of hashes (default: the best for its size)"}, \
    {"date", OPTION_TEXT, AT(recipe.date), "today", .value_name = "YYYY-MM-DD", .help = "the date of the data"}
// clang-format on

static int run_build(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    return cpf_build_from_lists(&settings->recipe, operands, &settings->list, error);
}

static const struct option build_options[] = {RECIPE_FLAGS, LIST_FLAGS, {0}};

static const struct command build_command = {
    .name = "build",
    .summary = "make a CPF file from a list",
    .operands = "LIST...",
    .description =
        "A list has a CPF on each line, or is a table with a header; - is standard input. With --dose,\n"
        "the file keeps each dose apart, so that a second dose is not taken for a repeat.",
    .examples = "doppel cpf build vaccinated.txt --out today.cpf --capacity 200000000\n"
                "doppel cpf build vaccinated.csv --dose dose --exact --out today.cpf",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = build_options,
    .settings_size = sizeof(struct settings),
    .run = run_build,
};

static int run_export(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    (void)operands;
    if (cpf_recipe_check(&settings->recipe, error))
        return -1;
    struct stored stored;
    bool failed = stored_open(&stored, &settings->stored, error) ||
                  registry_export(stored.store, &stored.state.schema, &settings->recipe, error);
    stored_close(&stored);
    return failed ? -1 : 0;
}

static const struct option export_options[] = {STORED_FLAGS(AT(stored)), RECIPE_FLAGS, {0}};

static const struct command export_command = {
    .name = "export",
    .summary = "make a CPF file from a topology's state",
    .description = "The topology may be running. If it goes by dose, so does the file.",
    .examples = "doppel cpf export --state registry --exact --out today.cpf",
    .options = export_options,
    .settings_size = sizeof(struct settings),
    .run = run_export,
};

static int run_add(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    return cpf_add(operands->items[0], AFTER_FIRST(operands), &settings->list, &settings->addition, error);
}

static const struct option add_options[] = {
    LIST_FLAGS,
    {"journal", OPTION_TEXT, AT(addition.journal), .value_name = "CSV",
     .help = "where to note the additions (default: FILE.journal.csv)"},
    {"no_journal", OPTION_BOOL, AT(addition.no_journal), .help = "keep no journal, as at the centre"},
    {"date", OPTION_TEXT, AT(addition.date), .value_name = "YYYY-MM-DD",
     .help = "give the file a new date, or today's; a post's own additions leave it as stale as it was"},
    {0},
};

static const struct command add_command = {
    .name = "add",
    .summary = "add CPFs to a file, and to its journal",
    .operands = "FILE CPF|LIST|-...",
    .description =
        "The journal is a CSV file for the centre to feed to its topology: see `doppel cpf journal`.",
    .examples = "doppel cpf add today.cpf 111.444.777-35 --dose 2",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .options = add_options,
    .settings_size = sizeof(struct settings),
    .run = run_add,
};

static int run_check(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    return cpf_check(operands->items[0], AFTER_FIRST(operands), &settings->list, stdout, error);
}

static const struct option check_options[] = {LIST_FLAGS, {0}};

static const struct command cpf_check_command = {
    .name = "check",
    .summary = "say whether CPFs are in a file",
    .operands = "FILE CPF|LIST|-...",
    .description =
        "Prints \"cpf,status\", then a line for each CPF: absent, maybe (from a Bloom filter), present\n"
        "(from an exact set) or invalid. With no dose, any dose counts.",
    .examples = "doppel cpf check today.cpf 111.444.777-35\n"
                "doppel cpf check today.cpf - --dose 2 < queue.txt",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .options = check_options,
    .settings_size = sizeof(struct settings),
    .run = run_check,
};

static int run_post(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    return post_serve(operands->items[0], &settings->post, error);
}

static const struct option post_options[] = {
    {"dose", OPTION_TEXT, AT(post.dose), .value_name = "DOSE",
     .help = "the dose that this queue is for (default: show each dose that a person has had)"},
    {"stale_after", OPTION_INTEGER, AT(post.stale_after), "2", 0, 100000, .value_name = "DAYS",
     .help = "warn when the file is older than this"},
    {0},
};

static const struct command post_command = {
    .name = "post",
    .summary = "answer each CPF as it is typed, at a vaccination post",
    .operands = "FILE",
    .description = "Speaks Portuguese or English, by the locale. An update of the file takes effect at once.",
    .examples = "LANG=pt_BR.UTF-8 doppel cpf post today.cpf --dose 2",
    .least_operands = 1,
    .most_operands = 1,
    .options = post_options,
    .settings_size = sizeof(struct settings),
    .run = run_post,
};

static int run_confirm(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    struct stored stored;
    bool failed =
        stored_open(&stored, &settings->stored, error) ||
        registry_confirm(stored.store, &stored.state.schema, operands, &settings->list, stdout, error);
    stored_close(&stored);
    return failed ? -1 : 0;
}

static const struct option confirm_options[] = {STORED_FLAGS(AT(stored)), LIST_FLAGS, {0}};

static const struct command confirm_command = {
    .name = "confirm",
    .summary = "settle a \"maybe\" against the central state, and show the earlier record",
    .operands = "CPF|LIST|-...",
    .description =
        "Prints CSV: each CPF, then present, absent or invalid, then the record that holds it. It\n"
        "changes nothing, and the topology may be running.",
    .examples = "doppel cpf confirm 111.444.777-35 --dose 2 --state registry",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = confirm_options,
    .settings_size = sizeof(struct settings),
    .run = run_confirm,
};

static int run_journal(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    struct cpf_figures figures;
    struct stored stored;
    bool failed =
        stored_open(&stored, &settings->stored, error) ||
        cpf_figures_require(stored.store, &stored.state.schema, &figures, error) ||
        journal_recast(operands, &stored.state.schema, figures.columns, settings->date_column, stdout, error);
    stored_close(&stored);
    return failed ? -1 : 0;
}

static const struct option journal_options[] = {
    STORED_FLAGS(AT(stored)),
    {"date_column", OPTION_TEXT, AT(date_column), .value_name = "COL",
     .help = "the state's column for the day of the addition (default: the one named date, if any)"},
    {0},
};

static const struct command journal_command = {
    .name = "journal",
    .summary = "print posts' journals in the columns of a state, ready for doppel run",
    .operands = "JOURNAL...",
    .description =
        "Columns that a journal lacks are left empty. Its ids are unique, so feeding it twice does no harm.",
    .examples = "doppel cpf journal posts/*.journal.csv --state registry > posts.csv\n"
                "doppel run posts.csv --topology vaccination --state registry",
    .least_operands = 1,
    .most_operands = SIZE_MAX,
    .options = journal_options,
    .settings_size = sizeof(struct settings),
    .run = run_journal,
};

static void print_layer(const struct cpf_set *set, const struct cpf_layer *layer)
{
    char dose[4 * DOSE_NAME_BYTES];
    if (set->by_dose)
        printf("dose %s: ", text_printable(layer->dose, dose, sizeof dose));
    else
        printf("content: ");
    if (cpf_set_is_exact(set))
        printf("%s CPFs\n", text_grouped(layer->ones).text);
    else if (set->is_delta)
        printf("%s bits\n", text_grouped(layer->ones).text);
    else
        printf("about %s CPFs, %.3g%% false positives\n", text_grouped(cpf_set_layer_size(set, layer)).text,
               100 * bloom_rate_for_ones(set->shape, layer->ones));
}

static void print_file(const struct cpf_file *file)
{
    const struct cpf_set *set = &file->about;
    printf("kind: %s%s%s\n", set->is_delta ? "delta, " : "",
           cpf_set_is_exact(set) ? "exact set" : "Bloom filter", set->by_dose ? ", by dose" : "");
    printf("date: %s\nbytes: %s\n", day_iso(set->day).text, text_grouped(file->size).text);
    if (set->is_delta)
        printf("from edition: %016" PRIx64 "\n", set->editions.items[0]);
    printf("edition: %016" PRIx64 "\n", cpf_set_edition(set));
    if (!cpf_set_is_exact(set)) {
        printf("capacity: %s CPFs, at %.3g%% false positives\n", text_grouped(set->shape.capacity).text,
               100 * bloom_rate_for_keys(set->shape, (double)set->shape.capacity));
        printf("bits: %s\nhashes: %u\n", text_grouped(set->shape.bits).text, set->shape.hashes);
    }
    for (uint32_t i = 0; i < set->layer_count; i++)
        print_layer(set, &set->layers[i]);
    if (!set->layer_count)
        puts("content: nothing");
}

static int run_info(void *settings, const struct text_list *operands, struct error *error)
{
    (void)settings;
    struct cpf_file file;
    int result = cpf_file_open(&file, operands->items[0], error) ? -1 : cpf_file_verify(&file, error);
    if (!result)
        print_file(&file);
    cpf_file_close(&file);
    return result;
}

static const struct command info_command = {
    .name = "info",
    .summary = "check every byte of a file or a delta, and describe it",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .run = run_info,
};

static int run_merge(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    return cpf_merge(operands, settings->date, settings->out, error);
}

static const struct option merge_options[] = {
    {"out", OPTION_TEXT, AT(out), .value_name = "FILE", .help = "the file to write"},
    {"date", OPTION_TEXT, AT(date), .value_name = "YYYY-MM-DD",
     .help = "the date of the data, or today (default: that of the oldest file)"},
    {0},
};

static const struct command merge_command = {
    .name = "merge",
    .summary = "join files of the same kind and size into one",
    .operands = "FILE FILE...",
    .examples = "doppel cpf merge north.cpf south.cpf --out country.cpf",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .options = merge_options,
    .settings_size = sizeof(struct settings),
    .run = run_merge,
};

static int run_diff(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    return cpf_diff(operands->items[0], operands->items[1], settings->out, error);
}

static const struct option diff_options[] = {
    {"out", OPTION_TEXT, AT(out), .value_name = "DELTA", .help = "the delta to write"},
    {0},
};

static const struct command diff_command = {
    .name = "diff",
    .summary = "write what a newer file adds to an older one, as a small delta",
    .operands = "OLD NEW",
    .examples = "doppel cpf diff monday.cpf tuesday.cpf --out tuesday.delta",
    .least_operands = 2,
    .most_operands = 2,
    .options = diff_options,
    .settings_size = sizeof(struct settings),
    .run = run_diff,
};

static int run_apply(void *given, const struct text_list *operands, struct error *error)
{
    (void)given;
    return cpf_apply(operands->items[0], AFTER_FIRST(operands), error);
}

static const struct command apply_command = {
    .name = "apply",
    .summary = "bring a file up to date with deltas, keeping what was added to it",
    .operands = "FILE DELTA...",
    .description =
        "Name the deltas oldest first. If one is damaged or does not fit, the file stays as it was.",
    .examples = "doppel cpf apply post.cpf tuesday.delta wednesday.delta",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run_apply,
};

static const struct command *const subcommands[] = {
    &build_command,   &export_command,         &add_command,  &cpf_check_command, &post_command,
    &confirm_command, &journal_command,        &info_command, &merge_command,     &diff_command,
    &apply_command,   &cpf_experiment_command, NULL};

const struct command cpf_command = {
    .name = "cpf",
    .summary = "make, update and consult files of CPFs for devices that work offline",
    .description =
        "A CPF file is a Bloom filter or an exact set. Either can be made to give up every CPF in it,\n"
        "so treat it as personal data.",
    .subcommands = subcommands,
};
