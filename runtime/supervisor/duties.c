#include "runtime/supervisor/duties.h"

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
    struct duties *duties = context;
    control_accept(&duties->control, duties->run);
    metrics_serve(duties->metrics);
    return watch_look(&duties->watch, duties->run, waited, error);
}

int duties_open(struct duties *duties, struct run *run, struct error *error)
{
    const char *metrics = run->topology->config.metrics;
    *duties = (struct duties){run, .control.listener = -1, .synced_at = clock_seconds()};
    if (metrics && !(duties->metrics = metrics_open(metrics, run, error)))
        return -1;
    store_set_attendant(attend_while_waiting, duties);
    bool has_own_question = run->purpose == RUN_ERASE || run->purpose == RUN_LOOK_UP;
    if (has_own_question)
        return 0;
    int result = control_open(&duties->control, &run->backend.scratch, error);
    backend_end_turn(&run->backend);
    return result;
}

void duties_close(struct duties *duties, const struct error *failure)
{
    store_set_attendant(NULL, NULL);
    data_folder_end_sync(&duties->sync, duties->run->topology->name, &(struct error){0});
    control_close(&duties->control, failure);
    companion_stop(duties->run->companion);
    metrics_close(duties->metrics);
    array_free(&duties->awaited);
}

static void begin_draining(struct duties *duties)
{
    struct run *run = duties->run;
    if (run->board->stopping)
        return;
    log_info("finishing the records under way; Ctrl-C stops at once");
    duties->asked_to_stop_at = clock_seconds();
    run->board->stopping = true;
    board_ring(run->board->spout_bell);
    for (size_t i = 0; i < run->inputs.count; i++)
        if (run->inputs.items[i].spool)
            spool_cut(run->inputs.items[i].spool);
}

static int hear_signals(struct duties *duties, struct error *error)
{
    for (struct signalfd_siginfo signal;
         read(duties->run->signals, &signal, sizeof signal) == sizeof signal;) {
        if (signal.ssi_signo == SIGCHLD)
            continue;
        if (duties->run->board->stopping && signal.ssi_signo == SIGINT &&
            clock_seconds() - duties->asked_to_stop_at > ECHO_SECONDS)
            return error_set(error, STATUS_FAILED, "stopped at once, without writing results");
        begin_draining(duties);
    }
    return 0;
}

/* Once the sync has ended, all that was committed before it will outlast a power cut. */
static int end_sync(struct duties *duties, struct error *error)
{
    if (data_folder_end_sync(&duties->sync, duties->run->topology->name, error))
        return -1;
    duties->synced_at = clock_seconds();
    duties->run->board->on_disk = duties->synced_commits;
    return 0;
}

/* Questions must not wait for the disk, so the supervisor goes on meanwhile. */
static int begin_sync(struct duties *duties, struct error *error)
{
    struct run *run = duties->run;
    uint64_t committed = run->board->committed, batch = run->board->stored;
    if (run->backend.folder && batch > duties->synced_batch &&
        data_folder_begin_sync(&duties->sync, run->backend.folder, run->store, error))
        return -1;
    duties->synced_batch = batch;
    duties->synced_commits = committed;
    return duties->sync.is_begun ? 0 : end_sync(duties, error);
}

/* A rewrite needs room for a second copy. Commits may still fit, so one that fails does not end the run. */
static int tend_file(struct duties *duties, uint64_t urgent, struct error *error)
{
    struct run *run = duties->run;
    if (!run->backend.folder || run->purpose == RUN_LOOK_UP || clock_seconds() < duties->rewrite_retry_at ||
        !rewriter_step(&run->rewriter, run->store, run->board->committed, urgent, error))
        return 0;
    if (error->status == STATUS_RETRY)
        return -1;
    log_warning("%s", error->message);
    duties->rewrite_retry_at = clock_seconds() + REWRITE_RETRY_SECONDS;
    return 0;
}

int duties_begin(struct duties *duties, struct error *error)
{
    duties->synced_commits = 0; /* a restart gives some numbers out again */
    return end_sync(duties, error) ? -1 : tend_file(duties, 0, error);
}

int duties_finish(struct duties *duties, struct error *error)
{
    if (end_sync(duties, error) || begin_sync(duties, error) || end_sync(duties, error))
        return -1;
    duties->run->rewriter.is_wanted =
        snapshots_were_saved(&duties->run->snapshots, duties->run->topology, &duties->run->wiring);
    for (duties->rewrite_retry_at = 0; !tend_file(duties, UINT64_MAX, error);
         poll(NULL, 0, SOON_MILLISECONDS))
        if (!rewriter_is_busy(&duties->run->rewriter))
            return 0;
    return -1;
}

/* NULL unless the input is a pipe that is being read. */
static struct spool *spool_of(const struct run *run, size_t input)
{
    return run->board->paused ? NULL : run->inputs.items[input].spool;
}

/* Polls each input's descriptor, in order, and then the others. */
static void await(struct duties *duties, int milliseconds)
{
    const struct run *run = duties->run;
    bool soon = duties->sync.is_begun || (duties->control.is_posted && rewriter_is_busy(&run->rewriter));
    duties->awaited.count = 0;
    for (size_t i = 0; i < run->inputs.count; i++) {
        const struct spool *spool = spool_of(run, i);
        array_push(&duties->awaited, {.fd = spool ? spool_pipe_descriptor(spool) : -1, .events = POLLIN});
        soon |= spool && spool_is_held_up(spool);
    }
    const int others[] = {run->signals, run->board->supervisor_bell, duties->control.listener,
                          metrics_descriptor(duties->metrics),
                          run->is_recovering ? -1 : claim_descriptor(&run->claim)};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        array_push(&duties->awaited, {.fd = others[i], .events = POLLIN});
    poll(duties->awaited.items, duties->awaited.count,
         soon && milliseconds > SOON_MILLISECONDS ? SOON_MILLISECONDS : milliseconds);
    board_hush(run->board->supervisor_bell);
}

int duties_attend(struct duties *duties, int milliseconds, struct error *error)
{
    struct run *run = duties->run;
    companion_tend(run->companion, run);
    await(duties, milliseconds);
    if (!run->is_recovering && claim_check(&run->claim, error))
        return -1;
    for (size_t i = 0; i < run->inputs.count; i++) {
        struct spool *spool = spool_of(run, i);
        if (spool && (duties->awaited.items[i].revents || spool_is_held_up(spool)) &&
            spool_fill(spool, error))
            return -1;
    }
    control_accept(&duties->control, run);
    if ((run->was_killed = duties->control.killers.count))
        begin_draining(duties);
    metrics_serve(duties->metrics);
    if (hear_signals(duties, error) || watch_look(&duties->watch, run, 0, error) ||
        control_answer(&duties->control, run, error))
        return -1;
    if (duties->sync.is_begun)
        return duties->sync.is_done ? end_sync(duties, error) : 0;
    if (run->is_recovering || clock_seconds() - duties->synced_at < SYNC_SECONDS)
        return 0;
    return begin_sync(duties, error) ? -1 : tend_file(duties, 0, error);
}
