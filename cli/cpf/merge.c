#include "cli/cpf/commands.h"
#include "cli/cpf/files.h"
#include "common/base/numbers.h"
#include "cpf/day.h"

struct settings {
    char *out, *date;
};

static const struct option options[] = {
    {.name = "out",
     .type = OPTION_TEXT,
     .offset = offsetof(struct settings, out),
     .value_name = "FILE",
     .help = "the file to write"},
    {.name = "date",
     .type = OPTION_TEXT,
     .offset = offsetof(struct settings, date),
     .value_name = "YYYY-MM-DD",
     .help = "the date of the data, or today (default: that of the oldest file)"},
    {0},
};

static int merge_in(struct cpf_set *set, const char *first_path, const char *path, struct error *error)
{
    struct cpf_file file;
    bool failed = open_whole_file(&file, path, error) ||
                  require_same_shape(set, first_path, &file.about, path, error) ||
                  cpf_file_add_to(&file, set, error);
    set->day = min_u32(set->day, file.about.day);
    for (size_t i = 0; i < file.about.editions.count; i++)
        cpf_set_note_edition(set, file.about.editions.items[i]);
    cpf_file_close(&file);
    return failed ? -1 : 0;
}

static int run(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    struct cpf_set set = {0};
    bool failed =
        require_output(settings->out, false, error) || load_whole_file(operands->items[0], &set, error);
    for (size_t i = 1; !failed && i < operands->count; i++)
        failed = merge_in(&set, operands->items[0], operands->items[i], error);
    failed =
        failed || day_parse(settings->date, &set.day, error) || save_and_tell(&set, settings->out, error);
    cpf_set_free(&set);
    return failed ? -1 : 0;
}

const struct command cpf_merge_command = {
    .name = "merge",
    .summary = "join files of the same kind and size into one",
    .operands = "FILE FILE...",
    .examples = "doppel cpf merge north.cpf south.cpf --out country.cpf",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
