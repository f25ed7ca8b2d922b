#include "cpf/update.h"

#include <inttypes.h>
#include <unistd.h>

#include "common/base/log.h"
#include "common/base/numbers.h"
#include "cpf/files.h"
#include "cpf/gather.h"
#include "cpf/journal.h"

struct adding {
    const struct cpf_addition *addition;
    struct gathering gathering;
    struct journal journal;
};

/* A CPF that the file already has goes into the journal too, since repeats are what the centre wants to
 * find. */
static int add_entry(void *context, const struct list_entry *entry, struct error *error)
{
    struct adding *adding = context;
    if (!adding->addition->no_journal && gather_takes(&adding->gathering, entry))
        journal_note(&adding->journal, entry);
    return gather_entry(&adding->gathering, entry, error);
}

/* The journal is written first: after a crash between the two, the centre still hears of the person. */
static int save_addition(const char *path, const struct adding *adding, struct error *error)
{
    int lock = cpf_lock_file(path, error);
    if (lock < 0)
        return -1;
    const struct cpf_addition *addition = adding->addition;
    struct cpf_set set = {0};
    char *usual_journal = memory_format("%s.journal.csv", path);
    int result = cpf_load_whole_file(path, &set, error);
    if (!result && set.by_dose != adding->gathering.set.by_dose)
        result = error_set(error, STATUS_FAILED, "%s was replaced by another kind of file; try again", path);
    bool failed =
        result || day_parse(addition->date, &set.day, error) ||
        cpf_set_add_exact(&set, &adding->gathering.set, error) ||
        journal_append(&adding->journal, addition->journal ? addition->journal : usual_journal, error) ||
        cpf_save_and_announce(&set, path, error);
    free(usual_journal);
    cpf_set_free(&set);
    close(lock);
    return failed ? -1 : 0;
}

int cpf_add(const char *path, const struct text_list *operands, const struct list_settings *settings,
            const struct cpf_addition *addition, struct error *error)
{
    struct cpf_file file;
    bool failed = cpf_file_open_for(&file, path, settings->dose, error);
    struct adding adding = {addition,
                            .gathering.set = {.shape = CPF_SHAPE_EXACT, .by_dose = file.about.by_dose}};
    struct list_visitor visitor = {.entry = add_entry, .context = &adding, .by_dose = file.about.by_dose};
    cpf_file_close(&file);
    failed = failed || journal_begin(&adding.journal, error) ||
             list_walk_operands(operands, settings, &visitor, error) ||
             gather_finish(&adding.gathering, error) || save_addition(path, &adding, error);
    cpf_set_free(&adding.gathering.set);
    buffer_free(&adding.journal.rows);
    return failed ? -1 : 0;
}

static int merge_in(struct cpf_set *set, const char *first_path, const char *path, struct error *error)
{
    struct cpf_file file;
    bool failed = cpf_file_open_for(&file, path, NULL, error) ||
                  cpf_require_same_shape(set, first_path, &file.about, path, error) ||
                  cpf_file_add_to(&file, set, error);
    set->day = min_u32(set->day, file.about.day);
    for (size_t i = 0; i < file.about.editions.count; i++)
        cpf_set_note_edition(set, file.about.editions.items[i]);
    cpf_file_close(&file);
    return failed ? -1 : 0;
}

int cpf_merge(const struct text_list *paths, const char *date, const char *out, struct error *error)
{
    struct cpf_set set = {0};
    bool failed = cpf_require_output(out, false, error) || cpf_load_whole_file(paths->items[0], &set, error);
    for (size_t i = 1; !failed && i < paths->count; i++)
        failed = merge_in(&set, paths->items[0], paths->items[i], error);
    failed = failed || day_parse(date, &set.day, error) || cpf_save_and_announce(&set, out, error);
    cpf_set_free(&set);
    return failed ? -1 : 0;
}

static int turn_into_delta(struct cpf_set *newer, const char *new_path, const struct cpf_set *older,
                           const char *old_path, struct error *error)
{
    if (cpf_require_same_shape(older, old_path, newer, new_path, error))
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

int cpf_diff(const char *old_path, const char *new_path, const char *out, struct error *error)
{
    struct cpf_set older = {0}, newer = {0};
    bool failed = cpf_require_output(out, true, error) || cpf_load_whole_file(old_path, &older, error) ||
                  cpf_load_whole_file(new_path, &newer, error) ||
                  turn_into_delta(&newer, new_path, &older, old_path, error) ||
                  cpf_set_save(&newer, out, error);
    if (!failed)
        log_info("%s leads from %s to %s", out, day_iso(older.day).text, day_iso(newer.day).text);
    cpf_set_free(&older);
    cpf_set_free(&newer);
    return failed ? -1 : 0;
}

static int apply_delta(struct cpf_set *set, const char *path, const struct cpf_file *delta,
                       struct error *error)
{
    const struct cpf_set *about = &delta->about;
    if (!about->is_delta)
        return error_set(error, STATUS_USAGE,
                         "%s is a whole CPF file, not a delta; `doppel cpf merge` joins those", delta->path);
    if (cpf_require_same_shape(set, path, about, delta->path, error))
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

int cpf_apply(const char *path, const struct text_list *deltas, struct error *error)
{
    int lock = cpf_lock_file(path, error);
    if (lock < 0)
        return -1;
    struct cpf_set set = {0};
    bool failed = cpf_load_whole_file(path, &set, error);
    for (size_t i = 0; !failed && i < deltas->count; i++) {
        struct cpf_file delta;
        failed = cpf_file_open(&delta, deltas->items[i], error) || apply_delta(&set, path, &delta, error);
        cpf_file_close(&delta);
    }
    failed = failed || cpf_save_and_announce(&set, path, error);
    cpf_set_free(&set);
    close(lock);
    return failed ? -1 : 0;
}
