#include "cli/manual.h"

#include <stdlib.h>
#include <utf8proc.h>

/* As text that roff neither obeys nor prettifies, so that commands can be copied from the page. */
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

static void print_entry(const char *term, const char *text)
{
    fputs(".TP\n.B\n", stdout);
    print_text(term);
    print_text(text);
}

static void print_options(const struct option *options)
{
    struct buffer term = {0}, text = {0};
    for (const struct option *option = options; option && option->name; option++) {
        term.size = text.size = 0;
        command_describe_option(option, &term, &text);
        print_entry(buffer_text(&term), buffer_text(&text));
    }
    buffer_free(&term);
    buffer_free(&text);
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
    print_options(command->options);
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
    print_entry("0", "Done. Rejected rows give a warning.");
    print_entry("1", "Failed while running.");
    print_entry("2", "Bad usage, topology or input file.");
    puts(".SH \"SEE ALSO\"\n.BR redis\\-server (1),");
    print_text("and the full manual, which is installed in share/doc/doppel.");
}
