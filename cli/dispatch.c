#include "cli/dispatch.h"

#include <stdlib.h>
#include <string.h>

#include "cli/manual.h"
#include "cli/option_reference.h"
#include "common/base/numbers.h"
#include "common/containers/array.h"

/* True if `word` asked for the help or the version, which is then printed. */
static bool answer_standard_flag(const struct command *command, const char *path, const char *word)
{
    if (!strcmp(word, "--version"))
        puts("doppel " DOPPEL_VERSION);
    else if (!strcmp(word, "--help") || !strcmp(word, "-h"))
        manual_print_help(command, path);
    else if (!command->name && !strcmp(word, "--manual"))
        manual_print(command, path);
    else if (!command->name && !strcmp(word, "--options"))
        option_reference_print(command, path);
    else
        return false;
    return true;
}

static int refuse_flag(const struct command *command, const char *path, const char *flag, struct error *error)
{
    struct text_list flags = {0};
    for (const struct option *option = command->options; option && option->name; option++)
        array_push(&flags, manual_flag_of(option));
    text_list_add(&flags, "--help");
    error_format(error, STATUS_USAGE, "%s has no option %s; %s", path, flag,
                 text_suggest(flag, (const char *const *)flags.items, flags.count).text);
    text_list_free(&flags);
    return -1;
}

/* Reads "--name", "--name=value" or "--name value" at `*words`, and leaves `*words` at the last word used.
 * For each of the command's options, `uses` holds the values that it has been given so far. */
static int parse_flag(const struct command *command, const char *path, char ***words, void *settings,
                      struct text_list *uses, struct error *error)
{
    char flag[128];
    const char *word = **words, *value = strchr(word, '=');
    snprintf(flag, sizeof flag, "%.*s", (int)strcspn(word, "="), word);
    const struct option *option = flag[1] == '-' ? options_find(command->options, flag + 2) : NULL;
    if (!option)
        return refuse_flag(command, path, flag, error);
    if (value)
        value++;
    else if (option->type == OPTION_BOOL)
        value = "true";
    else if (!(value = *++*words))
        return error_set(error, STATUS_USAGE, "%s needs a value; see %s --help", flag, path);
    if (option->sets) {
        array_push(option_list(option, settings), memory_format("%s=%s", option->sets, value));
        return 0;
    }
    if (option->type == OPTION_REPEATED)
        return option_parse(option, settings, value, error);
    struct text_list *values = &uses[option - command->options];
    text_list_add(values, value);
    return option_parse_uses(option, settings, values, error) ? error_wrap(error, "%s", flag) : 0;
}

static int parse_and_run(const struct command *command, const char *path, char **words, void *settings,
                         struct text_list *uses, struct text_list *operands, struct error *error)
{
    for (bool flags_ended = false; *words; words++) {
        if (flags_ended || **words != '-' || !strcmp(*words, "-"))
            text_list_add(operands, *words);
        else if (!strcmp(*words, "--"))
            flags_ended = true;
        else if (answer_standard_flag(command, path, *words))
            return 0;
        else if (parse_flag(command, path, &words, settings, uses, error))
            return -1;
    }
    if (operands->count < command->least_operands)
        return error_set(error, STATUS_USAGE, "%s needs %s; see %s --help", path, command->operands, path);
    if (operands->count > command->most_operands)
        return error_set(error, STATUS_USAGE, "%s does not expect \"%s\"; see %s --help", path,
                         operands->items[command->most_operands], path);
    return command->run(settings, operands, error);
}

static int dispatch_group(const struct command *group, const char *path, char **words, struct error *error)
{
    if (!*words) {
        manual_print_help(group, path);
        return error_set(error, STATUS_USAGE, "name a command");
    }
    if (answer_standard_flag(group, path, strcmp(*words, "help") ? *words : "--help"))
        return 0;
    const char *names[64];
    size_t count = 0;
    for (; group->subcommands[count] && count < COUNT_OF(names); count++) {
        names[count] = group->subcommands[count]->name;
        if (strcmp(names[count], *words))
            continue;
        char longer_path[128];
        snprintf(longer_path, sizeof longer_path, "%s %s", path, *words);
        return command_dispatch(group->subcommands[count], longer_path, words + 1, error);
    }
    return error_set(error, STATUS_USAGE, "%s has no command \"%s\"; %s", path, *words,
                     text_suggest(*words, names, count).text);
}

int command_dispatch(const struct command *command, const char *path, char **words, struct error *error)
{
    if (command->subcommands)
        return dispatch_group(command, path, words, error);
    struct text_list operands = {0};
    void *settings = memory_zeroed(1, command->settings_size);
    options_preset(command->options, settings);
    size_t option_count = 0;
    while (command->options && command->options[option_count].name)
        option_count++;
    struct text_list *uses = memory_zeroed(option_count + 1, sizeof *uses);
    int result = parse_and_run(command, path, words, settings, uses, &operands, error);
    for (size_t i = 0; i < option_count; i++)
        text_list_free(&uses[i]);
    free(uses);
    options_free(command->options, settings);
    free(settings);
    text_list_free(&operands);
    return result;
}
