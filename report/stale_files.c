#include "report/stale_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "common/base/log.h"
#include "report/summary.h"

static bool lists(const json_t *report, const char *name)
{
    const json_t *files = json_object_get(report, "files");
    for (size_t i = 0; i < json_array_size(files); i++)
        if (json_is_string(json_array_get(files, i)) &&
            !strcmp(json_string_value(json_array_get(files, i)), name))
            return true;
    return false;
}

static uint64_t count_removals(const json_t *report)
{
    const json_t *rows = json_object_get(report, "rows");
    return count_in(rows, "since_removed") + count_in(rows, "rejects_erased");
}

/* `doppel report` adds to a run's results. It spares the changes, which may be yet to be loaded and which it
 * cannot write; and without --csv, the other files too, as long as they hold nothing that has been removed.
 */
static bool is_spared(const struct results *results, const json_t *earlier, const char *name)
{
    return !results->run && (!strcmp(name, changes_section.files[0]) ||
                             (results->no_csv && count_removals(earlier) == count_removals(results->report)));
}

int stale_files_remove(const struct results *results, const struct text_list *known,
                       const struct text_list *written, struct error *error)
{
    char *path = memory_format("%s/" REPORT_FILE, results->folder);
    struct stat status;
    json_t *earlier = !stat(path, &status) && S_ISREG(status.st_mode) ? json_load_file(path, 0, NULL) : NULL;
    free(path);
    json_t *files = json_array();
    int result = 0;
    for (size_t i = 0; !result && i < known->count; i++) {
        const char *name = known->items[i];
        path = memory_format("%s/%s", results->folder, name);
        bool is_left = lists(earlier, name) && !stat(path, &status) && S_ISREG(status.st_mode);
        if (text_list_has(written, name) || (is_left && is_spared(results, earlier, name)))
            json_array_append_new(files, json_string(name));
        else if (is_left && unlink(path))
            result = error_system(error, STATUS_FAILED, "cannot remove %s, which is out of date", path);
        else if (is_left)
            log_info("removed %s, which was out of date", path);
        free(path);
    }
    json_object_set_new(results->report, "files", files);
    json_decref(earlier);
    return result;
}
