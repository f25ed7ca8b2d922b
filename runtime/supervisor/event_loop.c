#include "runtime/supervisor/event_loop.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "common/base/numbers.h"
#include "spout/spool.h"

#define SYNC_SECONDS 1.0
#define REWRITE_RETRY_SECONDS 60
/* How often to look for what no descriptor announces: room in a full spool, or the end of a sync or a
 * rewrite. */
#define SOON_MILLISECONDS 10
/* `timeout` and some terminals deliver one request to stop as two signals. */
#define ECHO_SECONDS 0.25

/* A silent Redis must not silence the supervisor too. A reply is owed, so nothing here may use Redis. */
static int attend_while_waiting(void *context, double waited, struct error *error)
{
    struct event_loop *loop = context;
    control_accept(&loop->control, loop->run);
    metrics_serve(loop->metrics);
    return watch_look(&loop->watch, loop->run, waited, error);
}

int event_loop_open(struct event_loop *loop, struct run *run, struct error *error)
{
    const char *metrics = run->topology->config.metrics;
    *loop = (struct event_loop){run, .control.listener = -1, .synced_at = clock_seconds()};
    if (metrics && !(loop->metrics = metrics_open(metrics, run, error)))
        return -1;
    store_set_attendant(attend_while_waiting, loop);
    bool has_own_question = run->purpose == RUN_ERASE || run->purpose == RUN_LOOK_UP;
    if (has_own_question)
        return 0;
    int result = control_open(&loop->control, &run->backend.scratch, error);
    backend_end_turn(&run->backend);
    return result;
}

void event_loop_close(struct event_loop *loop, const struct error *failure)
{
    store_set_attendant(NULL, NULL);
    data_folder_end_sync(&loop->sync, loop->run->topology->name, &(struct error){0});
    backend_stop_lending(&loop->run->backend);
    control_close(&loop->control, failure);
    sidecar_stop(loop->run->sidecar);
    metrics_close(loop->metrics);
    array_free(&loop->awaited);
}

static void begin_draining(struct event_loop *loop)
{
    struct run *run = loop->run;
    if (run->shared->stopping)
        return;
    log_info("finishing the records under way; Ctrl-C stops at once");
    loop->asked_to_stop_at = clock_seconds();
    run->shared->stopping = true;
    wakeup_fd_signal(run->shared->spout_wakeup_fd);
    for (size_t i = 0; i < run->inputs.count; i++)
        if (run->inputs.items[i].spool)
            spool_cut(run->inputs.items[i].spool);
}

static int hear_signals(struct event_loop *loop, struct error *error)
{
    for (struct signalfd_siginfo signal; read(loop->run->signals, &signal, sizeof signal) == sizeof signal;) {
        if (signal.ssi_signo == SIGCHLD)
            continue;
        if (loop->run->shared->stopping && signal.ssi_signo == SIGINT &&
            clock_seconds() - loop->asked_to_stop_at > ECHO_SECONDS)
            return error_set(error, STATUS_FAILED, "stopped at once, without writing results");
        loop->run->was_hung_up |= signal.ssi_signo == SIGHUP && !loop->run->shared->stopping;
        begin_draining(loop);
    }
    return 0;
}

/* Once the sync has ended, all that was committed before it will outlast a power cut. */
static int end_sync(struct event_loop *loop, struct error *error)
{
    if (data_folder_end_sync(&loop->sync, loop->run->topology->name, error))
        return -1;
    loop->synced_at = clock_seconds();
    loop->run->shared->on_disk = loop->synced_commits;
    return 0;
}

/* Questions must not wait for the disk, so the supervisor goes on meanwhile. */
static int begin_sync(struct event_loop *loop, struct error *error)
{
    struct run *run = loop->run;
    uint64_t committed = run->shared->committed, batch = run->shared->stored;
    if (run->backend.folder && batch > loop->synced_batch &&
        data_folder_begin_sync(&loop->sync, run->backend.folder, run->store, error))
        return -1;
    loop->synced_batch = batch;
    loop->synced_commits = committed;
    return loop->sync.is_begun ? 0 : end_sync(loop, error);
}

/* A rewrite needs room for a second copy. Commits may still fit, so one that fails does not end the run. */
static int tend_file(struct event_loop *loop, uint64_t committed, struct error *error)
{
    struct run *run = loop->run;
    if (!run->backend.folder || run->purpose == RUN_LOOK_UP || clock_seconds() < loop->rewrite_retry_at ||
        !rewriter_step(&run->rewriter, run->store, committed, error))
        return 0;
    if (error->status == STATUS_RETRY)
        return -1;
    log_warning("%s", error->message);
    loop->rewrite_retry_at = clock_seconds() + REWRITE_RETRY_SECONDS;
    return 0;
}

int event_loop_begin(struct event_loop *loop, struct error *error)
{
    loop->synced_commits = 0; /* a restart gives some numbers out again */
    return end_sync(loop, error) ? -1 : tend_file(loop, loop->run->shared->committed, error);
}

int event_loop_sync(struct event_loop *loop, struct error *error)
{
    return end_sync(loop, error) || begin_sync(loop, error) ? -1 : end_sync(loop, error);
}

int event_loop_erase(struct event_loop *loop, struct error *error)
{
    loop->run->rewriter.urgent = UINT64_MAX;
    loop->run->rewriter.is_wanted =
        snapshots_were_saved(&loop->run->snapshots, loop->run->topology, &loop->run->wiring);
    for (loop->rewrite_retry_at = 0; !tend_file(loop, UINT64_MAX, error); poll(NULL, 0, SOON_MILLISECONDS))
        if (!rewriter_is_busy(&loop->run->rewriter))
            return 0;
    return -1;
}

/* NULL unless the input is a pipe that is being read. */
static struct spool *spool_of(const struct run *run, size_t input)
{
    return run->shared->paused ? NULL : run->inputs.items[input].spool;
}

/* Polls each input's descriptor, in order, and then the others. */
static void await(struct event_loop *loop, int milliseconds)
{
    const struct run *run = loop->run;
    bool soon = loop->sync.is_begun || (loop->control.is_posted && rewriter_is_busy(&run->rewriter));
    loop->awaited.count = 0;
    for (size_t i = 0; i < run->inputs.count; i++) {
        const struct spool *spool = spool_of(run, i);
        array_push(&loop->awaited, {.fd = spool ? spool_pipe_descriptor(spool) : -1, .events = POLLIN});
        soon |= spool && spool_is_held_up(spool);
    }
    const int others[] = {run->signals, run->shared->supervisor_wakeup_fd, loop->control.listener,
                          metrics_descriptor(loop->metrics),
                          run->is_recovering ? -1 : claim_descriptor(&run->claim)};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        array_push(&loop->awaited, {.fd = others[i], .events = POLLIN});
    poll(loop->awaited.items, loop->awaited.count,
         soon && milliseconds > SOON_MILLISECONDS ? SOON_MILLISECONDS : milliseconds);
    wakeup_fd_clear(run->shared->supervisor_wakeup_fd);
}

int event_loop_run_once(struct event_loop *loop, int milliseconds, struct error *error)
{
    struct run *run = loop->run;
    sidecar_keep_running(run->sidecar, run);
    await(loop, milliseconds);
    if (!run->is_recovering && claim_check(&run->claim, error))
        return -1;
    for (size_t i = 0; i < run->inputs.count; i++) {
        struct spool *spool = spool_of(run, i);
        if (spool && (loop->awaited.items[i].revents || spool_is_held_up(spool)) && spool_fill(spool, error))
            return -1;
    }
    control_accept(&loop->control, run);
    if ((run->was_killed = loop->control.killers.count))
        begin_draining(loop);
    metrics_serve(loop->metrics);
    if (hear_signals(loop, error) || watch_look(&loop->watch, run, 0, error) ||
        control_answer(&loop->control, run, error))
        return -1;
    if (loop->sync.is_begun)
        return loop->sync.is_done ? end_sync(loop, error) : 0;
    if (run->is_recovering || clock_seconds() - loop->synced_at < SYNC_SECONDS)
        return 0;
    return begin_sync(loop, error) ? -1 : tend_file(loop, run->shared->committed, error);
}
