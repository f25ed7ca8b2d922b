#include <unistd.h>

#include "bolts/score/settings.h"
#include "cli/commands.h"
#include "cli/input_flags.h"
#include "common/base/file.h"
#include "runtime/topology/shipped.h"
#include "runtime/topology/starter.h"

struct settings {
    struct topology_flags flags;
    char *out;
};

static int deliver(const char *path, struct buffer *text, struct error *error)
{
    if (!path || !strcmp(path, "-")) {
        fputs(buffer_text(text), stdout);
        return 0;
    }
    if (!access(path, F_OK))
        return error_set(error, STATUS_USAGE, "%s exists; remove it, or choose another name with --out",
                         path);
    struct new_file file;
    if (new_file_open(&file, path, 0666, error))
        return -1;
    fputs(buffer_text(text), file.stream);
    return new_file_commit(&file, error);
}

static const struct overrides *overrides_of(const struct topology *topology)
{
    const struct node *score = topology_find(topology, "score");
    return score ? &((const struct score_settings *)score->settings)->overrides : NULL;
}

static int init(void *untyped, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = untyped;
    struct topology topology = {0};
    struct buffer text = {0};
    bool failed = !shipped_text(settings->flags.topology, error) ||
                  topology_flags_load(&settings->flags, &topology, error) ||
                  starter_compose(&topology, overrides_of(&topology), operands->items[0], &text, error) ||
                  deliver(settings->out, &text, error);
    buffer_free(&text);
    topology_free(&topology);
    return failed ? -1 : 0;
}

static const struct option options[] = {
    {"topology", OPTION_TEXT, offsetof(struct settings, flags.topology), .value_name = "NAME",
     .help = "the shipped topology to start from (doppel check --list shows them)"},
    {"out", OPTION_TEXT, offsetof(struct settings, out), .value_name = "FILE",
     .help = "a new file to write it to (default: standard output)"},
    COLUMN_FLAGS,
    GUESS_FLAGS,
    READING_FLAGS,
    {0},
};

const struct command init_command = {
    .name = "init",
    .summary = "write a commented topology for a file's columns",
    .operands = "FILE",
    .description =
        "The topology has the columns' roles and the entity, and keeps the flags given here. It holds none\n"
        "of the file's values.",
    .examples = "doppel init people.csv --ignore created_at --out people.yaml\n"
                "doppel run --topology people.yaml",
    .least_operands = 1,
    .most_operands = 1,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = init,
};
