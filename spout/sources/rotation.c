#include "spout/sources/rotation.h"

#include <dirent.h>
#include <sys/stat.h>

#include "common/base/log.h"

struct sibling {
    char *path;
    struct timespec modified;
};

typedef ARRAY(struct sibling) sibling_array;

static int newest_first(const void *a, const void *b)
{
    struct timespec x = ((const struct sibling *)a)->modified, y = ((const struct sibling *)b)->modified;
    return x.tv_sec != y.tv_sec ? (x.tv_sec < y.tv_sec) - (x.tv_sec > y.tv_sec)
                                : (x.tv_nsec < y.tv_nsec) - (x.tv_nsec > y.tv_nsec);
}

/* For log.csv: log.csv.1, log.csv-20240325.gz, log.1.csv and the like. */
static bool is_rotated_name(const char *name, const char *original)
{
    const char *extension = strrchr(original, '.');
    size_t stem = extension ? (size_t)(extension - original) : strlen(original);
    return strcmp(name, original) && !strncmp(name, original, stem) && name[stem] &&
           strchr(".-_", name[stem]) && strpbrk(name + stem, "0123456789");
}

static void list_siblings(const char *path, sibling_array *siblings)
{
    const char *name = basename(path);
    char *folder = memory_copy_text(path, (size_t)(name - path));
    DIR *listing = opendir(*folder ? folder : ".");
    for (const struct dirent *entry; listing && (entry = readdir(listing));) {
        struct stat status;
        if (is_rotated_name(entry->d_name, name) && !fstatat(dirfd(listing), entry->d_name, &status, 0) &&
            S_ISREG(status.st_mode))
            array_push(siblings, {memory_format("%s%s", folder, entry->d_name), status.st_mtim});
    }
    if (listing)
        closedir(listing);
    free(folder);
    array_sort(siblings, newest_first);
}

/* A file that cannot be read is taken for another. */
static bool begins_alike(const char *path, const struct reading *reading, struct position position,
                         bool *has_more)
{
    struct table table;
    struct reader reader = {0};
    struct error ignored;
    bool same = false;
    if (!table_open(&table, path, reading, &ignored)) {
        reader_open(&reader, &table, NULL, NULL);
        same = !reader_resume(&reader, position, &same, &ignored) && same;
        *has_more = same && reader_peek(&reader, &ignored) != READ_END;
    }
    reader_close(&reader);
    table_close(&table);
    return same;
}

char *rotation_find_rest(const char *path, const struct reading *reading, struct position position)
{
    sibling_array siblings = {0};
    list_siblings(path, &siblings);
    size_t found = 0;
    bool has_more = false;
    while (found < siblings.count && !begins_alike(siblings.items[found].path, reading, position, &has_more))
        found++;
    char *rest = has_more ? memory_format("%s", siblings.items[found].path) : NULL;
    if (found == siblings.count)
        log_warning(
            "%s was replaced after its row %s, and no rotated copy is beside it; if it had more rows, "
            "feed them from wherever it went",
            path, text_grouped(position.rows).text);
    for (size_t i = 0; i < siblings.count; i++) {
        if (i < found && found < siblings.count)
            log_warning("%s is newer than the last rotated file that was read; if it was rotated from %s "
                        "meanwhile, feed it too",
                        siblings.items[i].path, path);
        free(siblings.items[i].path);
    }
    array_free(&siblings);
    return rest;
}
