#include "cli/cpf/commands.h"
#include "cli/cpf/files.h"
#include "common/base/log.h"
#include "cpf/day.h"

struct settings {
    char *out;
};

static const struct option options[] = {
    {.name = "out",
     .type = OPTION_TEXT,
     .offset = offsetof(struct settings, out),
     .value_name = "DELTA",
     .help = "the delta to write"},
    {0},
};

/* A delta only sets bits: clearing one in a filter could hide a CPF that a post has added by itself. */
static int turn_into_delta(struct cpf_set *newer, const char *new_path, const struct cpf_set *older,
                           const char *old_path, struct error *error)
{
    if (require_same_shape(older, old_path, newer, new_path, error))
        return -1;
    if (newer->day < older->day)
        return error_set(error, STATUS_USAGE, "%s, of %s, is newer than %s, of %s; name the older file first",
                         old_path, day_iso(older->day).text, new_path, day_iso(newer->day).text);
    if (cpf_set_subtract(newer, older))
        log_warning("%s has CPFs that %s lacks. A delta only adds: they stay on a device until it gets the "
                    "whole file",
                    old_path, new_path);
    uint64_t destination = cpf_set_edition(newer);
    newer->is_delta = true;
    newer->editions.count = 0;
    array_push(&newer->editions, cpf_set_edition(older));
    array_push(&newer->editions, destination);
    return 0;
}

static int run(void *given, const struct text_list *operands, struct error *error)
{
    const struct settings *settings = given;
    const char *old_path = operands->items[0], *new_path = operands->items[1];
    struct cpf_set older = {0}, newer = {0};
    bool failed = require_output(settings->out, true, error) || load_whole_file(old_path, &older, error) ||
                  load_whole_file(new_path, &newer, error) ||
                  turn_into_delta(&newer, new_path, &older, old_path, error) ||
                  cpf_set_save(&newer, settings->out, error);
    if (!failed)
        log_info("%s leads from %s to %s", settings->out, day_iso(older.day).text, day_iso(newer.day).text);
    cpf_set_free(&older);
    cpf_set_free(&newer);
    return failed ? -1 : 0;
}

const struct command cpf_diff_command = {
    .name = "diff",
    .summary = "write what a newer file adds to an older one, as a small delta",
    .operands = "OLD NEW",
    .examples = "doppel cpf diff monday.cpf tuesday.cpf --out tuesday.delta",
    .least_operands = 2,
    .most_operands = 2,
    .options = options,
    .settings_size = sizeof(struct settings),
    .run = run,
};
