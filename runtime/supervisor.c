#include "runtime/supervisor.h"

#include <math.h>
#include <poll.h>
#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/log.h"
#include "runtime/children.h"
#include "runtime/progress.h"

#define TICK_MILLISECONDS 200
#define FIRST_PAUSE_SECONDS 0.05
#define LONGEST_PAUSE_SECONDS 5.0
/* `timeout` and some terminals deliver one request to stop as two signals. */
#define ECHO_SECONDS 0.25

struct supervisor {
    struct run *run;
    double asked_to_stop_at;
    uint64_t failures;      /* in a row, with nothing committed between them */
    uint64_t stored_before; /* the board's `stored` at the last failure */
    ARRAY(struct pollfd) awaited;
};

static int hear_request_to_stop(struct supervisor *supervisor, struct error *error)
{
    struct run *run = supervisor->run;
    if (run->board->stopping && clock_seconds() - supervisor->asked_to_stop_at > ECHO_SECONDS)
        return error_set(error, STATUS_FAILED, "stopped at once, without writing results");
    if (run->board->stopping)
        return 0;
    log_info("finishing the records under way; Ctrl-C again stops at once");
    supervisor->asked_to_stop_at = clock_seconds();
    run->board->stopping = true;
    for (size_t i = 0; i < run->inputs.count; i++)
        if (run->inputs.items[i].spool)
            spool_close(run->inputs.items[i].spool, SPOOL_CUT);
    return 0;
}

/* Waits for a signal or for input, at most this long, and deals with it. */
static int wait_and_serve(struct supervisor *supervisor, int milliseconds, struct error *error)
{
    struct run *run = supervisor->run;
    supervisor->awaited.count = 0;
    for (size_t i = 0; i < run->inputs.count; i++) {
        const struct input *input = &run->inputs.items[i];
        int descriptor = input_pump_descriptor(input);
        array_push(&supervisor->awaited, {.fd = descriptor, .events = POLLIN});
        if (descriptor < 0 && input->spool && spool_end(input->spool) == SPOOL_OPEN)
            milliseconds = milliseconds < 10 ? milliseconds : 10; /* a full spool: a commit will make room */
    }
    array_push(&supervisor->awaited, {.fd = run->signals, .events = POLLIN});
    poll(supervisor->awaited.items, supervisor->awaited.count, milliseconds);

    for (size_t i = 0; i < run->inputs.count; i++)
        if ((supervisor->awaited.items[i].revents || input_has_backlog(&run->inputs.items[i])) &&
            input_pump(&run->inputs.items[i], error))
            return -1;
    for (struct signalfd_siginfo signal; read(run->signals, &signal, sizeof signal) == sizeof signal;)
        if (signal.ssi_signo != SIGCHLD && hear_request_to_stop(supervisor, error))
            return -1;
    return 0;
}

static int run_topology(struct supervisor *supervisor, struct error *error)
{
    struct run *run = supervisor->run;
    run->board->committed = run->state.batch;
    run->board->replayed = 0;
    struct progress progress;
    progress_start(&progress, run);
    struct children children;
    int result = children_start(&children, run, error);
    for (bool done = false; !result && !done; progress_update(&progress, run))
        if (wait_and_serve(supervisor, TICK_MILLISECONDS, error) ||
            redis_server_check(&run->backend.server, error) || children_check(&children, &done, error))
            result = -1;
    children_stop(&children);
    progress_end(&progress);
    return result;
}

static int pause_for(struct supervisor *supervisor, uint64_t attempt, struct error *error)
{
    double until =
        clock_seconds() + fmin(FIRST_PAUSE_SECONDS * pow(2, (double)attempt), LONGEST_PAUSE_SECONDS);
    for (double left; (left = until - clock_seconds()) > 0;)
        if (wait_and_serve(supervisor, 1 + (int)(left * 1000), error))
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
    for (uint64_t attempt = 0;; attempt++) {
        if (pause_for(supervisor, supervisor->failures - 1 + attempt, error) ||
            (redis_server_check(&run->backend.server, error) && error->status != STATUS_RETRY))
            return -1;
        if (!run_connect(run, error))
            return 0;
        if (error->status != STATUS_RETRY)
            return -1;
        if (clock_seconds() > deadline || run->board->stopping)
            return give_up(error, "gave up waiting for Redis; the same command resumes from the last commit");
        if (!attempt)
            log_warning("%s; waiting up to %g s for it", error->message,
                        run->topology->config.redis_patience);
    }
}

/* `error` is what stopped the topology. Returns 0 if it may start again. */
static int recover(struct supervisor *supervisor, struct error *error)
{
    struct run *run = supervisor->run;
    if (error->status != STATUS_RETRY)
        return -1;
    supervisor->failures = run->board->stored > supervisor->stored_before ? 1 : supervisor->failures + 1;
    supervisor->stored_before = run->board->stored;
    if (supervisor->failures > run->topology->config.restarts)
        return give_up(error, "gave up restarting");
    log_warning("%s; restarting from the last commit", error->message);
    run->restarts++;
    return reconnect(supervisor, error);
}

int supervise(struct run *run, struct error *error)
{
    struct supervisor supervisor = {.run = run};
    int result;
    while ((result = run_topology(&supervisor, error)) && !recover(&supervisor, error))
        ;
    array_free(&supervisor.awaited);
    return result;
}
