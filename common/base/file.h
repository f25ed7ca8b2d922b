/* Files and folders. Every error names the path. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

#include "common/base/error.h"
#include "common/containers/buffer.h"

/* A file that takes the place of `path` whole, or not at all. Where `path` is a link, it is the link's target
 * that is replaced. A pipe or a device cannot be replaced, and is written to as it is. */
struct new_file {
    FILE *stream;
    char *path;
    char *target, *draft_path; /* NULL when it is written in place */
    bool is_nameless;          /* the draft gets its path only when it is whole */
};

/* `mode` is before the umask: 0666 for an ordinary file, 0600 for personal data. A file that
 * is replaced keeps its own mode, and its owner where that is possible. */
int new_file_open(struct new_file *file, const char *path, unsigned mode, struct error *error);
/* The same for an ordinary file called `name` in `folder`. */
int new_file_open_in(struct new_file *file, const char *folder, const char *name, struct error *error);
/* Reports any write that failed, and otherwise puts the file in place. Either way it is closed. */
int new_file_commit(struct new_file *file, struct error *error);
/* Leaves `path` as it was. Does nothing to a file that is closed, or zeroed and never opened. */
void new_file_discard(struct new_file *file);

/* Appends the whole file, or fails with STATUS_USAGE if it is unreadable or has more than `most` bytes. */
int file_read(const char *path, size_t most, struct buffer *content, struct error *error);

/* Writes everything, through interruptions and short writes. Returns -1 with errno set on failure. */
int file_write_all(int descriptor, const void *bytes, size_t size);

/* Whether writing to `path` would overwrite `input`, which is - for standard input. */
bool file_is_same(const char *path, const char *input);

/* As mkdir -p, with `mode` for the last folder. */
int folder_create(const char *path, unsigned mode, struct error *error);
