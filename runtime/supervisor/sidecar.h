/* A process that serves a run to others, such as the HTTP server. A run that has one stays up when its inputs
 * end, until it is asked to stop. The supervisor starts the sidecar again if it dies. */
#pragma once

#include <signal.h>
#include <sys/types.h>

#define SIDECAR_STOP_SIGNAL SIGUSR1

struct run;

struct sidecar {
    const char *name; /* of its process */
    /* Forks it, and returns as fork() does in the parent. */
    pid_t (*start)(void *context, const struct run *run);
    void *context;
    pid_t pid;
    double started_at;
};

/* These take NULL for none. The first starts it unless it is running; call it whenever the supervisor wakes.
 */
void sidecar_keep_running(struct sidecar *sidecar, const struct run *run);
void sidecar_stop(struct sidecar *sidecar);
