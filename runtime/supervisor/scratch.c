#include "runtime/supervisor/scratch.h"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "common/base/numbers.h"

#define PREFIX "/doppel-run-"
/* The XDG_RUNTIME_DIR that packaging/doppel.service sets. */
#define SERVICE_BASE "/run/doppel"

void scratch_remove_files(const struct scratch *scratch, const char *prefix)
{
    /* getdents64, since readdir takes memory from the heap. */
    _Alignas(struct dirent64) char entries[4096];
    int listing = openat(scratch->descriptor, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    for (ssize_t size; (size = getdents64(listing, entries, sizeof entries)) > 0;) {
        for (const char *at = entries; at < entries + size; at += ((const struct dirent64 *)at)->d_reclen) {
            const char *name = ((const struct dirent64 *)at)->d_name;
            if (!strncmp(name, prefix, strlen(prefix)))
                unlinkat(listing, name, 0);
        }
    }
    close(listing);
}

void scratch_remove(const struct scratch *scratch)
{
    if (!*scratch->path)
        return;
    scratch_remove_files(scratch, "");
    rmdir(scratch->path);
    close(scratch->descriptor);
}

/* True if the folder still exists, and was free. */
static bool lock_folder(struct scratch *scratch)
{
    struct stat status;
    scratch->descriptor = open(scratch->path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
    if (scratch->descriptor < 0)
        return false;
    if (!flock(scratch->descriptor, LOCK_EX | LOCK_NB) && !fstat(scratch->descriptor, &status) &&
        status.st_nlink)
        return true;
    close(scratch->descriptor);
    return false;
}

static void list_in(const char *base, bool of_anyone, struct text_list *folders)
{
    char pattern[sizeof(struct scratch){0}.path];
    glob_t found;
    if (!base || (size_t)snprintf(pattern, sizeof pattern, "%s" PREFIX "??????", base) >= sizeof pattern ||
        glob(pattern, 0, NULL, &found))
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        struct stat status;
        char *folder = realpath(found.gl_pathv[i], NULL);
        if (folder && !lstat(found.gl_pathv[i], &status) && S_ISDIR(status.st_mode) &&
            (of_anyone || status.st_uid == geteuid()) && !text_list_has(folders, folder))
            text_list_add(folders, folder);
        free(folder);
    }
    globfree(&found);
}

void scratch_list(struct text_list *folders)
{
    char of_a_login[32];
    snprintf(of_a_login, sizeof of_a_login, "/run/user/%u", geteuid());
    const char *bases[] = {getenv("XDG_RUNTIME_DIR"), getenv("TMPDIR"), of_a_login, "/tmp"};
    for (size_t i = 0; i < COUNT_OF(bases); i++)
        list_in(bases[i], false, folders);
    list_in(SERVICE_BASE, !geteuid(), folders);
}

static void sweep(const char *base)
{
    struct text_list folders = {0};
    list_in(base, false, &folders);
    for (size_t i = 0; i < folders.count; i++) {
        struct scratch left;
        if ((size_t)snprintf(left.path, sizeof left.path, "%s", folders.items[i]) < sizeof left.path &&
            lock_folder(&left))
            scratch_remove(&left);
    }
    text_list_free(&folders);
}

static const char *choose_base(size_t room)
{
    const char *choices[] = {getenv("XDG_RUNTIME_DIR"), getenv("TMPDIR")};
    for (size_t i = 0; i < 2; i++)
        if (choices[i] && *choices[i] == '/' && strlen(choices[i]) < room && !access(choices[i], W_OK | X_OK))
            return choices[i];
    return "/tmp";
}

int scratch_create(struct scratch *scratch, struct error *error)
{
    const char *base = choose_base(sizeof scratch->path - strlen(PREFIX "XXXXXX"));
    sweep(base);
    /* Another command's sweep may take a new folder before it is locked. */
    for (int tries = 0; tries < 10; tries++) {
        snprintf(scratch->path, sizeof scratch->path, "%s" PREFIX "XXXXXX", base);
        if (mkdtemp(scratch->path) && lock_folder(scratch))
            return 0;
    }
    *scratch->path = '\0';
    return error_system(error, STATUS_FAILED, "cannot make a folder in %s (TMPDIR names another place)",
                        base);
}
