#include "runtime/supervisor/sidecar.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

#include "common/base/clock.h"
#include "common/base/log.h"

#define PAUSE_SECONDS 1.0 /* between starts */

void sidecar_keep_running(struct sidecar *sidecar, const struct run *run)
{
    if (!sidecar)
        return;
    if (sidecar->pid > 0 && waitpid(sidecar->pid, NULL, WNOHANG) > 0) {
        log_warning("the %s process died; starting it again", sidecar->name);
        sidecar->pid = 0;
    }
    if (sidecar->pid > 0 ||
        (sidecar->started_at != 0 && clock_seconds() - sidecar->started_at < PAUSE_SECONDS))
        return;
    sidecar->started_at = clock_seconds();
    if ((sidecar->pid = sidecar->start(sidecar->context, run)) < 0)
        log_warning("cannot start the %s process: %s", sidecar->name, strerror(errno));
}

void sidecar_stop(struct sidecar *sidecar)
{
    if (!sidecar || sidecar->pid <= 0)
        return;
    kill(sidecar->pid, SIDECAR_STOP_SIGNAL);
    kill(sidecar->pid, SIGCONT);
    waitpid(sidecar->pid, NULL, 0);
    sidecar->pid = 0;
}
