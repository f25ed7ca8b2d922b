#include <inttypes.h>
#include <unistd.h>

#include "cli/cpf/commands.h"
#include "cli/cpf/files.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "cpf/day.h"

static int apply_delta(struct cpf_set *set, const char *path, const struct cpf_file *delta,
                       struct error *error)
{
    const struct cpf_set *about = &delta->about;
    if (!about->is_delta)
        return error_set(error, STATUS_USAGE,
                         "%s is a whole CPF file, not a delta; `doppel cpf merge` joins those", delta->path);
    if (require_same_shape(set, path, about, delta->path, error))
        return -1;
    if (cpf_set_holds_edition(set, cpf_set_edition(about)))
        log_info("%s already has everything in %s", path, delta->path);
    else if (!cpf_set_holds_edition(set, about->editions.items[0]))
        return error_set(error, STATUS_USAGE,
                         "%s, of %s, does not fit %s, of %s, which never had edition %016" PRIx64
                         "; apply the deltas before it, or get the whole file",
                         delta->path, day_iso(about->day).text, path, day_iso(set->day).text,
                         about->editions.items[0]);
    cpf_set_note_edition(set, cpf_set_edition(about));
    set->day = max_u32(set->day, about->day);
    return cpf_file_add_to(delta, set, error);
}

static int run(void *settings, const struct text_list *operands, struct error *error)
{
    (void)settings;
    const char *path = operands->items[0];
    int lock = lock_file(path, error);
    if (lock < 0)
        return -1;
    struct cpf_set set = {0};
    bool failed = load_whole_file(path, &set, error);
    for (size_t i = 1; !failed && i < operands->count; i++) {
        struct cpf_file delta;
        failed = cpf_file_open(&delta, operands->items[i], error) || apply_delta(&set, path, &delta, error);
        cpf_file_close(&delta);
    }
    failed = failed || save_and_tell(&set, path, error);
    cpf_set_free(&set);
    close(lock);
    return failed ? -1 : 0;
}

const struct command cpf_apply_command = {
    .name = "apply",
    .summary = "bring a file up to date with deltas, keeping what was added to it",
    .operands = "FILE DELTA...",
    .description =
        "Name the deltas oldest first. If one is damaged or does not fit, the file stays as it was.",
    .examples = "doppel cpf apply post.cpf tuesday.delta wednesday.delta",
    .least_operands = 2,
    .most_operands = SIZE_MAX,
    .run = run,
};
