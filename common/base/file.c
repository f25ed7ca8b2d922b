#include "common/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <poll.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#define MOST_LINKS 40
#define OWN_DESCRIPTORS "/proc/self/fd"

/* Follows symbolic links to the final path, which need not exist yet. Returns NULL for a link that stands for
 * an open descriptor, such as /dev/stdout. */
static char *follow_links(const char *path)
{
    char *place = memory_format("%s", path), link[PATH_MAX];
    ssize_t length;
    for (int hop = 0; hop < MOST_LINKS && (length = readlink(place, link, sizeof link)) > 0; hop++) {
        const char *slash = strrchr(place, '/');
        int folder_length = *link != '/' && slash ? (int)(slash + 1 - place) : 0;
        bool is_descriptor =
            !strncmp(place, "/proc/", strlen("/proc/")) || !strncmp(place, "/dev/fd/", strlen("/dev/fd/"));
        char *next =
            is_descriptor ? NULL : memory_format("%.*s%.*s", folder_length, place, (int)length, link);
        free(place);
        if (!(place = next))
            break;
    }
    return place;
}

/* Opens the temporary file that will replace the target. If the file system has O_TMPFILE, that file has no
 * name until it is complete, so a command that is killed leaves nothing behind. */
static int open_draft(struct new_file *file, unsigned mode)
{
    char *copy = memory_format("%s", file->target);
    int descriptor =
        access(OWN_DESCRIPTORS, F_OK) ? -1 : open(dirname(copy), O_TMPFILE | O_WRONLY | O_CLOEXEC, mode);
    free(copy);
    file->is_nameless = descriptor >= 0;
    return file->is_nameless ? descriptor
                             : open(file->draft_path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
}

/* Copies the replaced file's owner, group and mode. Only root can set the owner. If the group cannot be set
 * either, the file has a different group, so the group's rights are cut to those that all users had. */
static void take_permissions(int descriptor, const struct stat *old)
{
    mode_t mode = old->st_mode & 0777;
    if (fchown(descriptor, old->st_uid, old->st_gid) && fchown(descriptor, (uid_t)-1, old->st_gid))
        mode &= 0707 | (mode & 07) << 3;
    fchmod(descriptor, mode);
}

static int open_descriptor(struct new_file *file, unsigned mode)
{
    struct stat status;
    bool exists = !stat(file->path, &status);
    if (!exists && errno != ENOENT)
        return -1; /* such as a loop of links, or a link that the kernel will not follow */
    if ((exists && !S_ISREG(status.st_mode)) || !(file->target = follow_links(file->path)))
        return open(file->path, O_WRONLY | O_APPEND | O_NOCTTY | O_CLOEXEC);
    file->draft_path = memory_format("%s.%d.part", file->target, getpid());
    unlink(file->draft_path);
    int descriptor = open_draft(file, exists ? 0600 : mode);
    if (descriptor >= 0 && exists)
        take_permissions(descriptor, &status);
    return descriptor;
}

static bool name_draft(const struct new_file *file)
{
    char descriptor[32];
    snprintf(descriptor, sizeof descriptor, OWN_DESCRIPTORS "/%d", fileno(file->stream));
    return !linkat(AT_FDCWD, descriptor, AT_FDCWD, file->draft_path, AT_SYMLINK_FOLLOW);
}

int new_file_open(struct new_file *file, const char *path, unsigned mode, struct error *error)
{
    *file = (struct new_file){.path = memory_format("%s", path)};
    int descriptor = open_descriptor(file, mode);
    if (descriptor >= 0 && (file->stream = fdopen(descriptor, "w")))
        return 0;
    error_format_errno(error, STATUS_FAILED, "cannot write %s", path);
    if (descriptor >= 0)
        close(descriptor);
    new_file_discard(file);
    return -1;
}

int new_file_open_in(struct new_file *file, const char *folder, const char *name, struct error *error)
{
    char *path = memory_format("%s/%s", folder, name);
    int result = new_file_open(file, path, 0666, error);
    free(path);
    return result;
}

int new_file_commit(struct new_file *file, struct error *error)
{
    bool failed = ferror(file->stream) || fflush(file->stream) || (file->is_nameless && !name_draft(file));
    failed |= fclose(file->stream) != 0;
    file->stream = NULL;
    int result = failed || (file->draft_path && rename(file->draft_path, file->target))
                     ? error_system(error, STATUS_FAILED, "cannot write %s", file->path)
                     : 0;
    new_file_discard(file);
    return result;
}

void new_file_discard(struct new_file *file)
{
    if (file->stream)
        fclose(file->stream);
    if (file->draft_path)
        unlink(file->draft_path);
    free(file->path);
    free(file->target);
    free(file->draft_path);
    *file = (struct new_file){0};
}

int file_read(const char *path, size_t most, struct buffer *content, struct error *error)
{
    enum {
        STEP = 1 << 16
    };
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return error_system(error, STATUS_USAGE, "cannot read %s", path);
    size_t start = content->size;
    ssize_t got = 0;
    while (content->size - start <= most && (got = read(descriptor, buffer_reserve(content, STEP), STEP)) > 0)
        content->size += (size_t)got;
    int result = 0;
    if (got < 0)
        result = error_system(error, STATUS_USAGE, "cannot read %s", path);
    else if (content->size - start > most)
        result = error_set(error, STATUS_USAGE,
                           "%s is larger than the limit of %zu bytes; is it the right file?", path, most);
    close(descriptor);
    return result;
}

int file_write_all(int descriptor, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = write(descriptor, (const char *)bytes + done, size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno == EAGAIN)
            poll(&(struct pollfd){.fd = descriptor, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return -1;
    }
    return 0;
}

bool file_is_same(const char *path, const char *input)
{
    struct stat a, b;
    return !stat(path, &a) && !(strcmp(input, "-") ? stat(input, &b) : fstat(STDIN_FILENO, &b)) &&
           a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

int folder_create(const char *path, unsigned mode, struct error *error)
{
    char *parent = memory_format("%s", path);
    for (char *slash = parent; *slash && (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        if (slash[1 + strspn(slash + 1, "/")])
            mkdir(parent, 0777);
        *slash = '/';
    }
    free(parent);
    struct stat status;
    if (mkdir(path, mode) && (errno != EEXIST || stat(path, &status) || !S_ISDIR(status.st_mode)))
        return error_system(error, STATUS_USAGE, "cannot make the folder %s", path);
    return 0;
}
