/* A process that serves a run to others, such as the HTTP server. A run that has one stays up when its inputs
 * end, until it is asked to stop. The supervisor starts the companion again if it dies. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#define COMPANION_STOP_SIGNAL SIGUSR1

struct run;

struct companion {
    const char *name; /* of its process */
    /* Forks it, and returns as fork() does in the parent. */
    pid_t (*start)(void *context, const struct run *run);
    void *context;
    pid_t pid;
    double started_at;
};

/* These take NULL for none. The first starts it unless it is running; call it whenever the supervisor wakes.
 */
void companion_tend(struct companion *companion, const struct run *run);
void companion_stop(struct companion *companion);
