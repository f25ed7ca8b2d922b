#include "report/stale_files.h"

#include <sys/stat.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/log.h"
#include "report/summary.h"

#define RESULT_LIST_FILE ".doppel.json"

static bool lists(const json_t *list, const char *name)
{
    const json_t *files = json_object_get(list, "files");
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
    return !results->run &&
           (!strcmp(name, changes_section.files[0]) ||
            (results->no_csv && count_in(earlier, "removals") == count_removals(results->report)));
}

static int write_list(const struct results *results, json_t *files, struct error *error)
{
    struct new_file file;
    if (new_file_open_in(&file, results->folder, RESULT_LIST_FILE, error))
        return -1;
    json_t *list =
        json_pack("{sO sI}", "files", files, "removals", (json_int_t)count_removals(results->report));
    json_dumpf(list, file.stream, 0);
    json_decref(list);
    return new_file_commit(&file, error);
}

int stale_files_remove(const struct results *results, const struct text_list *known,
                       const struct text_list *written, struct error *error)
{
    char *path = memory_format("%s/" RESULT_LIST_FILE, results->folder);
    json_t *earlier = json_load_file(path, 0, NULL);
    free(path);
    json_t *files = json_array();
    int result = 0;
    for (size_t i = 0; !result && i < known->count; i++) {
        const char *name = known->items[i];
        path = memory_format("%s/%s", results->folder, name);
        struct stat status;
        bool is_left = lists(earlier, name) && !stat(path, &status) && S_ISREG(status.st_mode);
        if (text_list_has(written, name) || (is_left && is_spared(results, earlier, name)))
            json_array_append_new(files, json_string(name));
        else if (is_left && unlink(path))
            result = error_system(error, STATUS_FAILED, "cannot remove %s, which is out of date", path);
        else if (is_left)
            log_info("removed %s, which was out of date", path);
        free(path);
    }
    if (!result)
        result = write_list(results, files, error);
    json_decref(files);
    json_decref(earlier);
    return result;
}
