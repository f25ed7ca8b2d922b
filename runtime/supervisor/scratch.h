/* A command's private folder, for its sockets: doppel-run-XXXXXX under $XDG_RUNTIME_DIR, $TMPDIR or /tmp.
 * Only its owner can enter it. Its maker holds a lock on it, so a folder left by a command that was killed
 * outright is known by its free lock, and the next command removes it. */
#pragma once

#include "common/base/error.h"
#include "common/text/text.h"

struct scratch {
    char path[88]; /* short enough for a socket's name to follow; empty if there is no folder */
    int descriptor;
};

int scratch_create(struct scratch *scratch, struct error *error);

/* Removes the folder and the files in it. Safe in a signal handler. */
void scratch_remove(const struct scratch *scratch);

/* Removes only the files whose names start with `prefix`. */
void scratch_remove_files(const struct scratch *scratch, const char *prefix);

/* The folders of this user's commands, wherever each chose to put its own; for root, the packaged service's
 * too. */
void scratch_list(struct text_list *folders);
