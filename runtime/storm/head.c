#include "runtime/storm/head.h"

#include <sys/prctl.h>
#include <unistd.h>

#include "common/base/build.h"
#include "common/base/log.h"
#include "report/summary.h"
#include "runtime/control/proxy.h"
#include "runtime/storm/gateway.h"
#include "runtime/storm/job.h"
#include "runtime/supervisor/supervisor.h"

/* The adapter removes the topology when the head exits with 0, so only `doppel kill` may lead to that. After
 * a signal, which may just mean that this machine is shutting down, the head fails and is started again. */
static int finish(struct run *run, void *context, struct error *error)
{
    (void)context;
    return run->was_killed ? 0 : error_set(error, STATUS_FAILED, "the head was stopped by a signal");
}

static int check_tasks(const struct job *job, const struct topology *topology, struct error *error)
{
    char *tasks = job_list_tasks(topology);
    bool are_same = !strcmp(tasks, job->tasks);
    free(tasks);
    return are_same ? 0
                    : error_set(error, STATUS_USAGE,
                                "%s has other bolts here than where it was submitted; give its variables the "
                                "same values on every machine",
                                job->source);
}

static int supervise_tasks(struct topology *topology, const struct gateway_settings *settings,
                           struct error *error)
{
    struct run run;
    int result = run_open(&run, RUN_FEED, topology, NULL, error);
    if (!result) {
        trace_free(run.shared->trace); /* tracing needs memory shared with the bolts, which run elsewhere */
        run.shared->trace = NULL;
        run.sidecar = &PROXY_SIDECAR;
        run.stand_in = &(struct stand_in){gateway_serve, settings};
        result = supervise(&run, finish, NULL, error);
    }
    run_close(&run);
    return result;
}

int head_serve(const json_t *json, const char *link_path, struct error *error)
{
    /* Die with the adapter. A head that lived on would keep its claim on the state, and block its
     * replacement. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (strcmp(text_in(json, "build"), this_build))
        return error_set(error, STATUS_USAGE,
                         "the head is doppel %s, but the topology was submitted by %s; install the same "
                         "version on every machine",
                         this_build, text_in(json, "build"));
    struct job job;
    struct topology topology = {0};
    int result = job_from_json(&job, json, error);
    if (!result && chdir(job.folder))
        log_info("this machine has no folder %s, so relative paths will fail", job.folder);
    if (!result)
        result = job_load_topology(&job, &topology, error) ? -1 : check_tasks(&job, &topology, error);
    if (!result)
        result = supervise_tasks(&topology, &(struct gateway_settings){link_path, job.folder}, error);
    topology_free(&topology);
    job_free(&job);
    return result;
}
