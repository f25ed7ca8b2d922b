#include "runtime/supervisor/companion.h"

#include <errno.h>
#include <string.h>
#include <sys/wait.h>

#include "common/base/clock.h"
#include "common/base/log.h"

#define PAUSE_SECONDS 1.0 /* between starts */

void companion_tend(struct companion *companion, const struct run *run)
{
    if (!companion)
        return;
    if (companion->pid > 0 && waitpid(companion->pid, NULL, WNOHANG) > 0) {
        log_warning("the %s process died; starting it again", companion->name);
        companion->pid = 0;
    }
    if (companion->pid > 0 ||
        (companion->started_at != 0 && clock_seconds() - companion->started_at < PAUSE_SECONDS))
        return;
    companion->started_at = clock_seconds();
    if ((companion->pid = companion->start(companion->context, run)) < 0)
        log_warning("cannot start the %s process: %s", companion->name, strerror(errno));
}

void companion_stop(struct companion *companion)
{
    if (!companion || companion->pid <= 0)
        return;
    kill(companion->pid, COMPANION_STOP_SIGNAL);
    kill(companion->pid, SIGCONT);
    waitpid(companion->pid, NULL, 0);
    companion->pid = 0;
}
