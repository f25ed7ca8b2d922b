#include "cli/subject.h"

#include "runtime/supervisor/supervisor.h"
#include "spout/named_sources.h"

static int visit_stored(const struct stored_flags *flags, subject_user *use, const void *context,
                        struct error *error)
{
    struct stored stored;
    int result = stored_open(&stored, flags, error);
    if (!result)
        result = use(&(struct subject){stored.store, &stored.state, &stored.snapshot}, context, error);
    stored_close(&stored);
    return result;
}

struct visit {
    subject_user *use;
    const void *context;
};

static int visit_finished(struct run *run, void *untyped, struct error *error)
{
    const struct visit *visit = untyped;
    return visit->use(&(struct subject){run->store, &run->state, NULL}, visit->context, error);
}

static int visit_run(struct topology *topology, subject_user *use, const void *context, struct error *error)
{
    if (!topology_flags_require_score(topology, error))
        return -1;
    free(topology->config.state);
    free(topology->config.redis);
    topology->config.state = topology->config.redis = NULL;
    struct run run;
    int result = run_open(&run, RUN_FEED, topology, NULL, error);
    if (!result)
        result = supervise(&run, visit_finished, &(struct visit){use, context}, error);
    run_close(&run);
    return result;
}

int subject_visit(const struct subject_flags *flags, char *const *inputs, size_t input_count,
                  subject_user *use, const void *context, struct error *error)
{
    bool is_stored = flags->stored.state || flags->stored.redis;
    if (is_stored == (input_count > 0))
        return error_set(error, STATUS_USAGE,
                         "name either input files, or a state with --state DIR or --redis URL");
    if (is_stored && (flags->topology.topology || flags->topology.sets.count))
        return error_set(error, STATUS_USAGE,
                         "a stored state has its own settings; give others only with input files");
    if (is_stored)
        return visit_stored(&flags->stored, use, context, error);
    struct topology topology;
    int result = topology_flags_load(&flags->topology, &topology, error);
    if (!result) {
        named_sources_replace_inputs(topology.nodes->settings, inputs, input_count);
        result = visit_run(&topology, use, context, error);
    }
    topology_free(&topology);
    return result;
}
