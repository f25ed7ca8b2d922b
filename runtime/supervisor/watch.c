#include "runtime/supervisor/watch.h"

#include <math.h>
#include <signal.h>

#include "common/base/clock.h"
#include "common/base/log.h"

#define LONGEST_STEP_SECONDS 1.0
#define LOOKS_PER_STALL 10
#define SLOW_PASS_BYTES_A_SECOND 50e6

/* What holds the run up. */
struct holdup {
    double seconds;
    char cause[sizeof(struct run){0}.stall];
    pid_t stopped;  /* a process to continue, or 0 */
    pid_t hung;     /* a process to kill, or 0 */
    bool must_wait; /* nothing can be done about it */
};

void watch_begin(struct watch *watch, const struct run *run)
{
    size_t count = run->wiring.instances.count;
    memset(array_extend(&watch->children, count), 0, count * sizeof *watch->children.items);
    memset(array_extend(&watch->beats, count), 0, count * sizeof *watch->beats.items);
    watch->idle_seconds = 0;
}

void watch_end(struct watch *watch, struct run *run)
{
    array_free(&watch->children);
    array_free(&watch->beats);
    watch->idle_seconds = 0;
    *run->stall = '\0';
}

static void blame(struct holdup *holdup, const char *name, pid_t pid, const struct process_stats *stats)
{
    const char *why = stats->is_stopped || stats->is_traced ? "is stopped"
                      : stats->awaits_disk                  ? "is waiting for a disk"
                      : stats->awaits_storm                 ? "is waiting for Storm to start it"
                                                            : "makes no progress";
    snprintf(holdup->cause, sizeof holdup->cause, "the %s process %s", name, why);
    holdup->stopped = stats->is_stopped ? pid : 0;
    holdup->must_wait = stats->awaits_disk || stats->awaits_storm;
}

static struct holdup look_at_redis(struct watch *watch, struct run *run, double step, double waited)
{
    /* While the supervisor waits for a reply, nobody has read the answer to the ping. */
    claim_check(&run->claim, &(struct error){0});
    watch->ping_seconds = run->claim.awaits_pong && !run->is_recovering ? watch->ping_seconds + step : 0;
    claim_ping(&run->claim);
    struct holdup holdup = {.seconds = fmax(watch->ping_seconds, waited)};
    pid_t pid = run->backend.server.pid;
    process_stats_update(&watch->redis, pid);
    watch->redis_idle_seconds = watch->redis.is_working ? 0 : watch->redis_idle_seconds + step;
    if (pid) {
        holdup.seconds = fmin(holdup.seconds, watch->redis_idle_seconds);
        holdup.hung = pid;
        blame(&holdup, "redis", pid, &watch->redis);
    } else {
        snprintf(holdup.cause, sizeof holdup.cause, "Redis at %s does not answer",
                 run->backend.address.shown);
    }
    return holdup;
}

/* With every batch committed, only the spout has work: to go round its loop, which adds to its busy time. */
static bool has_work(const struct watch *watch, const struct shared_status *shared, size_t instance)
{
    if (shared->meters[0].batch <= shared->committed)
        return !instance && shared->meters[0].busy_seconds == watch->spout_busy_seconds;
    return shared->meters[instance].batch <= shared->committed;
}

/* It goes by processor time, so a busy machine makes no difference. */
static bool is_looping(struct watch *watch, const struct run *run, size_t instance)
{
    const struct process_stats *stats = &watch->children.items[instance];
    struct beat *beat = &watch->beats.items[instance];
    uint64_t heartbeats = run->shared->meters[instance].heartbeats;
    size_t node = run->wiring.instances.items[instance].node;
    if (heartbeats != beat->heartbeats)
        *beat = (struct beat){heartbeats, stats->busy_seconds};
    return node && node != COMMITTER_NODE &&
           stats->busy_seconds - beat->busy_seconds >
               run->topology->config.stall_after / 2 +
                   (double)stats->resident_bytes / SLOW_PASS_BYTES_A_SECOND;
}

static struct holdup look_at_children(struct watch *watch, const struct run *run, double step)
{
    const struct shared_status *shared = run->shared;
    uint64_t progress = shared->committed;
    for (size_t i = 0; i < CONFIG_MOST_SINKS; i++)
        progress += shared->delivered[i];
    /* The private Redis may be computing for them. */
    bool is_moving = progress != watch->progress || (watch->ping_seconds > 0 && watch->redis.is_working);
    /* The first that has work holds up those after it, unless one is plainly stuck. */
    size_t culprit = SIZE_MAX, stopped = SIZE_MAX;
    for (size_t i = 0; i < watch->children.count; i++) {
        struct process_stats *stats = &watch->children.items[i];
        process_stats_update_from(stats, &shared->meters[i]);
        bool loops = is_looping(watch, run, i);
        bool is_stuck = stats->is_stopped || stats->is_traced || stats->awaits_disk || stats->awaits_storm;
        if (!is_stuck && !has_work(watch, shared, i))
            continue;
        is_moving |= stats->is_working && !loops;
        stopped = stats->is_stopped ? i : stopped;
        culprit = is_stuck || culprit == SIZE_MAX ? i : culprit;
    }
    if (shared->is_delivering) /* a sink's attempts to reach its server are no progress */
        is_moving = progress != watch->progress;
    if (stopped != SIZE_MAX) { /* whatever the others still have to do */
        culprit = stopped;
        is_moving = false;
    }
    watch->progress = progress;
    watch->spout_busy_seconds = shared->meters[0].busy_seconds;
    watch->idle_seconds = is_moving || culprit == SIZE_MAX ? 0 : watch->idle_seconds + step;
    struct holdup holdup = {.seconds = watch->idle_seconds};
    if (culprit == SIZE_MAX)
        return holdup;
    blame(&holdup, run->wiring.instances.items[culprit].name, shared->meters[culprit].pid,
          &watch->children.items[culprit]);
    if (shared->is_delivering && !holdup.stopped) {
        snprintf(holdup.cause, sizeof holdup.cause, "the reader of the events takes none");
        holdup.must_wait = true;
    }
    return holdup;
}

static int remedy(struct watch *watch, const struct run *run, const struct holdup *holdup,
                  struct error *error)
{
    if (holdup->stopped) {
        log_warning("%s; continuing it", holdup->cause);
        kill(holdup->stopped, SIGCONT);
        for (size_t i = 0; i < watch->children.count; i++)
            if (watch->children.items[i].is_stopped)
                kill(run->shared->meters[i].pid, SIGCONT);
    } else if (holdup->hung) {
        log_warning("%s; killing it", holdup->cause);
        kill(holdup->hung, SIGKILL);
    }
    watch->idle_seconds = watch->ping_seconds = watch->redis_idle_seconds = 0;
    return holdup->stopped || holdup->hung ? 0 : error_set(error, STATUS_RETRY, "%s", holdup->cause);
}

int watch_look(struct watch *watch, struct run *run, double waited, struct error *error)
{
    double limit = run->topology->config.stall_after, now = clock_seconds();
    double due = fmin(limit / LOOKS_PER_STALL, LONGEST_STEP_SECONDS);
    if (now - watch->looked_at < due)
        return 0;
    /* Time in which the supervisor itself was held up, as by Ctrl-Z, is nobody's stall. */
    double step = fmin(now - watch->looked_at, 2 * due);
    watch->looked_at = now;
    struct holdup redis = look_at_redis(watch, run, step, waited),
                  children = look_at_children(watch, run, step);
    /* A silent Redis stalls the children too, and they may have begun to wait before the ping did. */
    bool is_redis =
        redis.seconds >= limit / 2 || (redis.seconds > 0 && redis.seconds + 2 * step >= children.seconds);
    const struct holdup *holdup = is_redis ? &redis : &children;
    bool is_stalled = fmax(redis.seconds, children.seconds) >= limit / 2;
    if (is_stalled && !*run->stall && !run->is_recovering)
        log_warning("stalled: %s", holdup->cause);
    snprintf(run->stall, sizeof run->stall, "%s", is_stalled ? holdup->cause : "");
    return holdup->seconds < limit || holdup->must_wait ? 0 : remedy(watch, run, holdup, error);
}
