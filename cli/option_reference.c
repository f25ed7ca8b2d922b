#include "cli/option_reference.h"

#include <stdlib.h>

#include "cli/commands.h"
#include "cli/manual.h"
#include "runtime/topology/catalogue.h"
#include "runtime/topology/config.h"
#include "runtime/topology/topology.h"
#include "spout/input.h"

#define WIDEST_SHOWN 1e9 /* a range that reaches this only keeps numbers from overflowing */

static const char introduction[] =
    "# Options\n\n"
    "<!-- `make options` writes this page from the program's option tables. Edit those. -->\n\n"
    "Give a setting in a [topology](topology.md), as `--set KEY=VALUE`, or by its flag. A state keeps the\n"
    "settings marked † as it began with them, until `doppel rebuild` changes them. The defaults are those of "
    "a\n"
    "file that leaves the setting out; `doppel check NAME` shows a shipped topology's values.\n";

/* Escapes what Markdown would take for the end of a table's cell, or outside code for an HTML tag. */
static void print_cell(const char *text)
{
    for (bool in_code = false; *text; text++) {
        in_code ^= *text == '`';
        if (*text == '|' || (*text == '<' && !in_code))
            putchar('\\');
        putchar(*text);
    }
}

/* As code: `--out DIR`. */
static void print_flag(const struct option *option)
{
    char *flag = manual_flag_of(option);
    char *code = memory_format("`%s%s%s`", flag, option->value_name ? " " : "",
                               option->value_name ? option->value_name : "");
    print_cell(code);
    free(code);
    free(flag);
}

/* The help, followed by the values that the option takes and its default. */
static void print_meaning(const struct option *option)
{
    print_cell(option->help);
    for (size_t i = 0; option->choices && option->choices[i]; i++)
        printf("%s`%s`", i ? ", " : ": ", option->choices[i]);
    bool is_off = option->type == OPTION_BOOL && option->preset && !strcmp(option->preset, "false");
    bool has_range =
        (option->type == OPTION_INTEGER || option->type == OPTION_REAL) && option->most < WIDEST_SHOWN;
    bool has_default = option->preset && !is_off;
    if (has_range)
        printf(" (%.15g–%.15g%s", option->least, option->most, has_default ? "; " : ")");
    if (has_default)
        printf("%sdefault `%s`)", has_range ? "" : " (", option->preset);
}

/* The flag of `doppel run` that stands for a setting, or NULL. `node` is NULL for a key of config. */
static const struct option *flag_for(const char *node, const struct option *setting)
{
    char *key = memory_format("%s%s%s", node ? node : "", node ? "." : "", setting->name);
    const struct option *flag = run_command.options;
    while (flag->name && !(flag->sets && !strcmp(flag->sets, key)))
        flag++;
    free(key);
    return flag->name ? flag : NULL;
}

/* Leaves out the settings that are in `inherited` too. */
static void print_settings(const char *node, const struct option *settings, const struct option *inherited)
{
    puts("\n| Setting | Flag | Meaning |\n|---|---|---|");
    for (const struct option *setting = settings; setting->name; setting++) {
        if (options_find(inherited, setting->name))
            continue;
        const struct option *flag = flag_for(node, setting);
        printf("| `%s`%s | ", setting->name, setting->binding ? "†" : "");
        if (flag)
            print_flag(flag);
        fputs(" | ", stdout);
        print_meaning(setting);
        puts(" |");
    }
}

static void print_spouts(void)
{
    const struct bolt_type *file = *spout_types();
    puts("\n## The spout\n\nEvery type of spout has these. [Input](input.md) explains "
         "them.");
    print_settings("spout", file->options, NULL);
    for (const struct bolt_type *const *type = spout_types() + 1; *type; type++) {
        printf("\n### %s\n", (*type)->name);
        print_settings("spout", (*type)->options, file->options);
    }
}

static void print_bolts(void)
{
    puts("\n## Bolts\n\nThose that are not here have no settings.");
    for (const struct bolt_type *const *type = bolt_types; *type; type++) {
        if (!(*type)->options)
            continue;
        printf("\n### %s\n\nIt %s.\n", (*type)->name, (*type)->summary);
        print_settings((*type)->name, (*type)->options, NULL);
    }
}

/* Whether the page has the flag elsewhere: beside its setting, or under `doppel run`. */
static bool is_listed_elsewhere(const struct command *command, const struct option *flag)
{
    bool is_name = !strcmp(flag->name, "name");
    if (command == &run_command)
        return flag->sets && !is_name && strcmp(flag->sets, DECIDING_THRESHOLD);
    if (is_name || !strcmp(flag->name, "state") || !strcmp(flag->name, "redis"))
        return true;
    const struct option *of_run = options_find(run_command.options, flag->name);
    return of_run && (flag->sets || !strcmp(flag->help, of_run->help));
}

static void print_command(const struct command *command, const char *group_path)
{
    char *path = memory_format("%s %s", group_path, command->name);
    bool has_heading = false;
    for (const struct option *flag = command->options; flag && flag->name; flag++) {
        if (is_listed_elsewhere(command, flag))
            continue;
        if (!has_heading)
            printf("\n### %s\n\n| Flag | Meaning |\n|---|---|\n", path);
        has_heading = true;
        fputs("| ", stdout);
        print_flag(flag);
        fputs(" | ", stdout);
        print_meaning(flag);
        puts(" |");
    }
    for (size_t i = 0; command->subcommands && command->subcommands[i]; i++)
        print_command(command->subcommands[i], path);
    free(path);
}

void option_reference_print(const struct command *group, const char *name)
{
    fputs(introduction, stdout);
    puts("\n## config");
    print_settings(NULL, config_options, NULL);
    print_spouts();
    print_bolts();
    puts("\n## Other flags\n\nThose that a command shares with `doppel run`, such as `--state`, are not "
         "repeated. "
         "`doppel COMMAND --help` has all.");
    for (size_t i = 0; group->subcommands[i]; i++)
        print_command(group->subcommands[i], name);
}
