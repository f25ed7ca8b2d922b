#include "runtime/supervisor/children.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/log.h"
#include "runtime/worker/description.h"
#include "runtime/worker/role_bolt.h"
#include "runtime/worker/roles.h"
#include "runtime/worker/title.h"

#define ORPHAN_SIGNAL SIGUSR1
#define GATEWAY "gateway"
#define GIVING_WAY 10 /* steps of niceness */

static const struct scratch *orphan_scratch;

/* The supervisor was killed outright, so the tidying falls to its children. */
static void leave_as_orphan(int signal_number)
{
    (void)signal_number;
    scratch_remove(orphan_scratch); /* NOLINT(bugprone-signal-handler,cert-sig30-c): it is signal-safe */
    _exit(STATUS_FAILED);
}

static void follow_supervisor(const struct run *run, pid_t supervisor)
{
    /* Ctrl-C reaches the whole process group, and only the supervisor may act on it. */
    signal(SIGINT, SIG_IGN);
    signal(SIGTERM, SIG_IGN);
    signal(SIGHUP, SIG_IGN);
    orphan_scratch = &run->backend.scratch;
    signal(ORPHAN_SIGNAL, leave_as_orphan);
    sigset_t none;
    sigemptyset(&none);
    sigprocmask(SIG_SETMASK, &none, NULL);
    prctl(PR_SET_PDEATHSIG, ORPHAN_SIGNAL);
    if (getppid() != supervisor)
        leave_as_orphan(ORPHAN_SIGNAL);
}

/* With more processes than cores, an equal share would slow the busiest one, and all the others wait for it.
 */
static void give_way(const struct topology *topology, size_t own_node)
{
    size_t busiest = 0;
    for (size_t node = 1; node < topology->node_count; node++)
        busiest = topology->nodes[node].type->traits & BOLT_HAS_PRIORITY ? node : busiest;
    if (busiest && own_node != busiest)
        setpriority(PRIO_PROCESS, 0, getpriority(PRIO_PROCESS, 0) + GIVING_WAY);
}

/* The bolt sees only its description. It is forked all the same, since an exec would slow every start. */
static int describe_and_run_bolt(const struct child *child, struct error *error)
{
    const struct run *run = child->run;
    json_t *description = description_write(run->topology, &run->wiring, child->instance, &run->state,
                                            &run->backend.address, backend_is_temporary(&run->backend));
    snapshots_describe(&run->snapshots, run->topology, &run->wiring, child->instance,
                       run->purpose == RUN_LOOK_UP, description);
    int result = role_bolt(description, child->transport, child->meter, run->shared->trace, error);
    json_decref(description);
    return result;
}

static _Noreturn void be_child(const struct run *run, size_t instance, int release)
{
    const struct instance *self = &run->wiring.instances.items[instance];
    title_set(self->name, run->topology->name);
    log_set_component(self->name);
    give_way(run->topology, self->node);
    store_set_attendant(NULL, NULL);
    struct child child = {run, instance, &run->shared->meters[instance], NULL};
    struct error *error = &child.meter->failure;
    json_t *wires = wiring_to_json(&run->wiring, instance, run->backend.scratch.path);
    child.transport = transport_open(wires, error);
    json_decref(wires);
    bool is_committer = self->node == COMMITTER_NODE;
    if (!child.transport || (is_committer ? role_committer
                             : self->node ? describe_and_run_bolt
                                          : role_spout)(&child, error))
        _exit((int)error->status);

    /* Closing a socket can lose what its peer has not read, so each waits until the committer is done. */
    for (char byte; !is_committer && read(release, &byte, 1) < 0 && errno == EINTR;)
        ;
    transport_close(child.transport);
    exit(STATUS_DONE);
}

static _Noreturn void be_gateway(const struct run *run, int release)
{
    title_set(GATEWAY, run->topology->name);
    log_set_component(GATEWAY);
    store_set_attendant(NULL, NULL);
    struct error *error = &run->shared->gateway.failure;
    _exit(run->stand_in->serve(run->stand_in->context, run, release, error) ? (int)error->status
                                                                            : STATUS_DONE);
}

/* The gateway, if there is one, comes after the instances. */
static bool is_gateway(const struct run *run, size_t child)
{
    return child == run->wiring.instances.count;
}

static struct meter *meter_of(const struct run *run, size_t child)
{
    return is_gateway(run, child) ? &run->shared->gateway : &run->shared->meters[child];
}

int children_start(struct children *children, const struct run *run, struct error *error)
{
    *children = (struct children){.run = run, .release = -1};
    int release[2];
    if (pipe2(release, O_CLOEXEC))
        return error_system(error, STATUS_FAILED, "cannot make a pipe");
    children->release = release[1];
    scratch_remove_files(&run->backend.scratch, "wire");
    fflush(NULL);
    size_t count = run->wiring.instances.count;
    for (size_t i = 0; i < count; i++) {
        run->shared->meters[i].batch = run->state.batch;
        run->shared->meters[i].is_open = false;
        run->shared->meters[i].remote = (struct remote){.is_remote = run->stand_in && i && i + 1 < count};
    }
    pid_t supervisor = getpid(), pid = 0;
    for (size_t i = 0; i < count + (run->stand_in != NULL) && pid >= 0; i++) {
        struct meter *meter = meter_of(run, i);
        meter->failure = (struct error){0};
        if (meter->remote.is_remote) {
            array_push(&children->pids, 0);
        } else if ((pid = fork()) > 0) {
            array_push(&children->pids, meter->pid = pid);
        } else if (!pid) {
            follow_supervisor(run, supervisor);
            close(release[1]);
            if (is_gateway(run, i))
                be_gateway(run, release[0]);
            be_child(run, i, release[0]);
        }
    }
    int result = pid < 0 ? error_system(error, STATUS_FAILED, "cannot start a process") : 0;
    close(release[0]);
    return result;
}

static int explain_end(const struct run *run, size_t child, int status, struct error *error)
{
    const char *name = is_gateway(run, child) ? GATEWAY : run->wiring.instances.items[child].name;
    meter_of(run, child)->deaths += WIFSIGNALED(status);
    if (WIFSIGNALED(status))
        return error_set(error, STATUS_RETRY, "the %s process died (%s)", name, strsignal(WTERMSIG(status)));
    *error = meter_of(run, child)->failure;
    return error->status ? -1
                         : error_set(error, STATUS_FAILED, "the %s process failed with status %d", name,
                                     WEXITSTATUS(status));
}

static void release_children(struct children *children)
{
    if (children->release >= 0)
        close(children->release);
    children->release = -1;
}

int children_check(struct children *children, bool *done, struct error *error)
{
    *done = true;
    for (size_t i = 0; i < children->pids.count; i++) {
        pid_t *pid = &children->pids.items[i];
        int status;
        if (*pid && waitpid(*pid, &status, WNOHANG) > 0) {
            *pid = 0;
            bool work_is_over = children->release < 0;
            children->was_refused = WIFEXITED(status) && WEXITSTATUS(status) == STATUS_RETRY;
            if (status && !(work_is_over && WIFSIGNALED(status)))
                return explain_end(children->run, i, status, error);
            release_children(children);
        }
        *done &= !*pid;
    }
    return 0;
}

void children_stop(struct children *children)
{
    for (size_t i = 0; i < children->pids.count; i++)
        if (children->pids.items[i])
            kill(children->pids.items[i], SIGKILL);
    for (size_t i = 0; i < children->pids.count; i++)
        if (children->pids.items[i])
            waitpid(children->pids.items[i], NULL, 0);
    release_children(children);
    array_free(&children->pids);
}
