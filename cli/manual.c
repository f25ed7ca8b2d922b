#include "cli/manual.h"

#include <stdlib.h>
#include <utf8proc.h>

#define HELP_COLUMN 26
#define HELP_WIDTH 100

char *manual_flag_of(const struct option *option)
{
    char *flag = memory_format("--%s", option->name);
    for (char *at = flag; (at = strchr(at, '_'));)
        *at = '-';
    return flag;
}

/* Prints `term` and, in a column beside it, `text` wrapped to the help's width. */
static void print_entry(const char *term, const char *text)
{
    int column = printf("  %s ", term);
    for (bool first = true; *text; first = false) {
        int length = (int)strcspn(text, " ");
        if (first ? column >= HELP_COLUMN : column + 1 + length > HELP_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + (text[length] == ' ');
    }
    putchar('\n');
}

/* Gives `print` each option's flag, such as "--out DIR", and what that does. */
static void print_options(const struct option *options, void (*print)(const char *term, const char *text))
{
    for (const struct option *option = options; option && option->name; option++) {
        char *flag = manual_flag_of(option);
        char *term = option->value_name ? memory_format("%s %s", flag, option->value_name) : NULL;
        struct buffer text = {0};
        buffer_append_text(&text, option->help);
        for (size_t i = 0; option->choices && option->choices[i]; i++)
            buffer_format(&text, "%s%s", i ? ", " : ": ", option->choices[i]);
        if (option->preset && option->type != OPTION_BOOL)
            buffer_format(&text, " (default: %s)", option->preset);
        print(term ? term : flag, buffer_text(&text));
        buffer_free(&text);
        free(term);
        free(flag);
    }
}

void manual_print_help(const struct command *command, const char *path)
{
    const char *operands = command->subcommands ? "COMMAND" : command->operands;
    printf("%s: %s\n\nUsage: %s%s%s [OPTION...]\n", path, command->summary, path, operands ? " " : "",
           operands ? operands : "");
    if (command->description)
        printf("\n%s\n", command->description);
    if (command->subcommands)
        puts("\nCommands:");
    for (size_t i = 0; command->subcommands && command->subcommands[i]; i++)
        print_entry(command->subcommands[i]->name, command->subcommands[i]->summary);
    puts("\nOptions:");
    print_options(command->options, print_entry);
    print_entry("--help",
                command->subcommands ? "show this help; each command has its own" : "show this help");
    print_entry("--version", "show the version");
    if (!command->name) {
        print_entry("--manual", "print the man page, with every command's help");
        print_entry("--options", "print every setting and flag, as Markdown");
    }
    if (command->examples)
        puts("\nExamples:");
    for (const char *line = command->examples; line && *line;) {
        int length = (int)strcspn(line, "\n");
        printf("  %.*s\n", length, line);
        line += length + (line[length] == '\n');
    }
}

/* Escapes what roff would take for a request or turn into a typographic sign, so that commands can be copied
 * from the page. */
static void print_text(const char *text)
{
    for (bool starts_line = true; *text;) {
        int32_t code;
        ptrdiff_t width = utf8proc_iterate((const uint8_t *)text, -1, &code);
        if (starts_line && code == '.')
            fputs("\\&", stdout);
        if (code == '-')
            fputs("\\-", stdout);
        else if (code == '\\')
            fputs("\\e", stdout);
        else if (code == '\'')
            fputs("\\(aq", stdout);
        else if (code == '`')
            fputs("\\(ga", stdout);
        else if (code > 0x7f)
            printf("\\[u%04X]", (unsigned)code);
        else
            putchar(*text);
        starts_line = code == '\n';
        text += width > 0 ? width : 1;
    }
    putchar('\n');
}

static void print_roff_entry(const char *term, const char *text)
{
    fputs(".TP\n.B\n", stdout);
    print_text(term);
    print_text(text);
}

static void print_command(const struct command *command, const char *group_path)
{
    char *path = memory_format("%s %s", group_path, command->name);
    const char *operands = command->subcommands ? "COMMAND" : command->operands;
    char *usage = memory_format("%s%s%s [OPTION...]", path, operands ? " " : "", operands ? operands : "");
    char *summary = memory_format("%c%s.", utf8proc_toupper(*command->summary), command->summary + 1);
    puts(".SS");
    print_text(usage);
    print_text(summary);
    if (command->description) {
        puts(".PP");
        print_text(command->description);
    }
    print_options(command->options, print_roff_entry);
    if (command->examples) {
        puts(".PP\nExamples:\n.RS 4\n.EX");
        print_text(command->examples);
        puts(".EE\n.RE");
    }
    for (size_t i = 0; command->subcommands && command->subcommands[i]; i++)
        print_command(command->subcommands[i], path);
    free(summary);
    free(usage);
    free(path);
}

void manual_print(const struct command *group, const char *name)
{
    printf(".TH DOPPEL 1 \"\" \"%s " DOPPEL_VERSION "\" \"User Commands\"\n.nh\n.ad l\n", name);
    printf(".SH NAME\n%s \\- ", name);
    print_text(group->summary);
    printf(".SH SYNOPSIS\n.B %s\nCOMMAND [OPTION...]\n.SH DESCRIPTION\n", name);
    if (group->description)
        print_text(group->description);
    print_text("Every command takes --help and --version. Messages and progress go to standard error.");
    puts(".SH COMMANDS");
    for (size_t i = 0; group->subcommands[i]; i++)
        print_command(group->subcommands[i], name);
    puts(".SH \"EXIT STATUS\"");
    print_roff_entry("0", "Done. Rejected rows give a warning.");
    print_roff_entry("1", "Failed while running.");
    print_roff_entry("2", "Bad usage, topology or input file.");
    puts(".SH \"SEE ALSO\"\n.BR redis\\-server (1),");
    print_text("and the full manual, which is installed in share/doc/doppel.");
}
