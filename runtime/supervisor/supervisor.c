#include "runtime/supervisor/supervisor.h"

#include <math.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "runtime/supervisor/children.h"
#include "runtime/supervisor/event_loop.h"
#include "runtime/supervisor/live_rebuild.h"
#include "runtime/supervisor/progress.h"

#define TICK_MILLISECONDS 200
#define FIRST_PAUSE_SECONDS 0.05
#define LONGEST_PAUSE_SECONDS 5.0
/* A topology that has run this long without a fault has recovered, even if no input came to prove it. */
#define SETTLED_SECONDS 600

struct supervisor {
    struct run *run;
    struct event_loop loop;
    bool is_drained, is_finished;
    uint64_t failures;       /* in a row, with no record committed between them */
    uint64_t records_before; /* the shared status's count at the last failure */
    double first_failed_at, failed_at;
    bool was_refused; /* the last failure was that Redis refused a child, or hung up on it */
};

/* The children all wait meanwhile, which is no stall. */
static int compact(struct supervisor *supervisor, struct error *error)
{
    struct run *run = supervisor->run;
    watch_end(&supervisor->loop.watch, run);
    if (run_compact(run, error))
        return -1;
    watch_begin(&supervisor->loop.watch, run);
    run->shared->replayed = 0;
    run->shared->is_compacting = false;
    return 0;
}

static int tick(struct supervisor *supervisor, struct children *children, bool *done, struct error *error)
{
    struct run *run = supervisor->run;
    /* Read before the event loop, which then collect any answer that still has the old numbers. */
    bool is_due = run->shared->is_compacting;
    if (event_loop_run_once(&supervisor->loop, is_due ? 0 : TICK_MILLISECONDS, error) ||
        backend_check(&run->backend, error) || children_check(children, done, error))
        return -1;
    return is_due ? compact(supervisor, error) : 0;
}

static bool must_rebuild(const struct supervisor *supervisor)
{
    return control_due_rebuild(&supervisor->loop.control) && !supervisor->run->shared->stopping;
}

static int run_children(struct supervisor *supervisor, struct error *error)
{
    struct run *run = supervisor->run;
    run->shared->committed = run->state.batch;
    run->shared->on_disk = run->shared->replayed = run->shared->settled = 0;
    run->shared->records_sent = run->shared->records;
    run->shared->is_delivering = false;
    if (event_loop_begin(&supervisor->loop, error))
        return -1;
    snapshots_find(&run->snapshots, run->backend.folder, run->topology, &run->wiring, &run->state);
    struct progress progress;
    progress_start(&progress, run);
    struct children children;
    int result = children_start(&children, run, error);
    watch_begin(&supervisor->loop.watch, run);
    for (bool done = false; !result && !done && !must_rebuild(supervisor); progress_update(&progress, run))
        result = tick(supervisor, &children, &done, error);
    watch_end(&supervisor->loop.watch, run);
    children_stop(&children);
    run->shared->is_compacting = false;
    supervisor->was_refused = children.was_refused;
    progress_end(&progress);
    return result;
}

static int run_topology(struct supervisor *supervisor, struct error *error)
{
    do {
        if ((must_rebuild(supervisor) && live_rebuild(supervisor->run, &supervisor->loop.control, error)) ||
            run_children(supervisor, error))
            return -1;
    } while (must_rebuild(supervisor));
    return 0;
}

static int attempt(struct supervisor *supervisor, run_finisher *finish, void *context, struct error *error)
{
    struct run *run = supervisor->run;
    if (!supervisor->is_drained && run_topology(supervisor, error))
        return -1;
    supervisor->is_drained = run->rewriter.is_alone = true;
    if (supervisor->is_finished)
        return event_loop_erase(&supervisor->loop, error);
    if (event_loop_sync(&supervisor->loop, error) || run_conclude(run, error))
        return -1;
    /* The erasure comes last, since listing the changes removes the ids that were kept for that. It is owed
     * even if the results cannot be written. */
    int result = finish(run, context, error);
    if (result && (error->status == STATUS_RETRY || run->purpose == RUN_ERASE))
        return -1;
    supervisor->is_finished = !result;
    return event_loop_erase(&supervisor->loop, result ? &(struct error){0} : error) || result ? -1 : 0;
}

static int pause_for(struct supervisor *supervisor, uint64_t tries, struct error *error)
{
    double until = clock_seconds() + fmin(FIRST_PAUSE_SECONDS * pow(2, (double)tries), LONGEST_PAUSE_SECONDS);
    for (double left; (left = until - clock_seconds()) > 0;)
        if (event_loop_run_once(&supervisor->loop, 1 + (int)(left * 1000), error))
            return -1;
    return 0;
}

static int give_up(struct error *error, const char *why)
{
    error->status = STATUS_FAILED;
    return error_wrap(error, "%s", why);
}

static int reconnect(struct supervisor *supervisor, struct error *error)
{
    struct run *run = supervisor->run;
    double deadline = clock_seconds() + run->topology->config.redis_patience;
    for (uint64_t tries = 0;; tries++) {
        if (pause_for(supervisor, supervisor->failures - 1 + tries, error) ||
            (backend_check(&run->backend, error) && error->status != STATUS_RETRY))
            return -1;
        if (!run_reconnect(run, error))
            return 0;
        if (error->status != STATUS_RETRY)
            return give_up(error, "cannot restart");
        if (clock_seconds() > deadline || (run->shared->stopping && !run->backend.is_private))
            return give_up(error, "gave up waiting for Redis; the same command resumes from the last commit");
        if (!tries)
            log_warning("%s; waiting up to %g s for it", error->message,
                        run->topology->config.redis_patience);
    }
}

/* `error` is what ended the attempt. Returns 0 if another may start. */
static int recover(struct supervisor *supervisor, struct error *error)
{
    struct run *run = supervisor->run;
    if (error->status != STATUS_RETRY)
        return -1;
    bool had_recovered = run->shared->records > supervisor->records_before ||
                         clock_seconds() - supervisor->failed_at > SETTLED_SECONDS;
    supervisor->failures = had_recovered ? 1 : supervisor->failures + 1;
    supervisor->records_before = run->shared->records;
    supervisor->failed_at = clock_seconds();
    if (supervisor->failures == 1)
        supervisor->first_failed_at = supervisor->failed_at;
    /* A Redis can let the supervisor in and still refuse the children, as when it has too many clients. That
     * is an outage like any other, so it gets the same patience. */
    bool is_outage =
        supervisor->was_refused && !run->shared->stopping &&
        supervisor->failed_at - supervisor->first_failed_at < run->topology->config.redis_patience;
    supervisor->was_refused = false;
    if (supervisor->failures > run->topology->config.restarts && !is_outage)
        return give_up(error, "gave up restarting");
    log_warning("%s; restarting from the last commit", error->message);
    run->restarts++;
    run->is_recovering = true;
    int result = reconnect(supervisor, error);
    run->is_recovering = run->rewriter.is_running = false;
    return result;
}

int supervise(struct run *run, run_finisher *finish, void *context, struct error *error)
{
    struct supervisor supervisor = {.run = run};
    int result = event_loop_open(&supervisor.loop, run, error);
    while (!result && attempt(&supervisor, finish, context, error))
        result = recover(&supervisor, error);
    event_loop_close(&supervisor.loop, result ? error : NULL);
    return result;
}
