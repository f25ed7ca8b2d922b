#include "runtime/control/dry_run.h"

#include "redis/copy.h"
#include "runtime/control/questions.h"
#include "runtime/supervisor/supervisor.h"
#include "runtime/topology/catalogue.h"

static void isolate(struct config *config)
{
    for (size_t i = 0; sink_types[i]; i++) {
        options_free(sink_types[i]->options, &config->sinks[i]);
        memset(&config->sinks[i], 0, sizeof config->sinks[i]);
        options_preset(sink_types[i]->options, &config->sinks[i]);
    }
    free(config->state);
    free(config->redis);
    free(config->metrics);
    config->state = config->redis = config->metrics = NULL;
    config->only_changed = false;
    config->restarts = 0; /* a private Redis without a folder would come back empty */
}

static int open_copy(const struct stored *stored, struct backend *backend, struct dry_run_readers readers,
                     struct error *error)
{
    if (backend_open(backend, NULL, NULL, BACKEND_WRITE, error))
        return -1;
    struct store *copy = backend_connect(backend, stored->name, error);
    struct state state = {0};
    bool failed = !copy || copy_state(stored->store, copy, error) || state_load(copy, &state, error) ||
                  readers.read(readers.before, copy, &state, error);
    state_free(&state);
    store_close(copy);
    return failed ? -1 : 0;
}

static int read_outcome(struct run *run, void *context, struct error *error)
{
    const struct dry_run_readers *readers = context;
    return readers->read(readers->after, run->store, &run->state, error);
}

int dry_run(const struct stored *stored, struct topology *topology, enum run_purpose purpose,
            const json_t *request, struct dry_run_readers readers, struct error *error)
{
    isolate(&topology->config);
    struct backend backend = BACKEND_CLOSED;
    if (topology_set(topology, "name", stored->name, error) || open_copy(stored, &backend, readers, error)) {
        backend_close(&backend);
        return -1;
    }
    struct run run;
    bool failed = run_open(&run, purpose, topology, &backend, error) ||
                  (request && question_draft(&run, request, error));
    if (!failed && request)
        question_send(&run);
    failed = failed || supervise(&run, read_outcome, &readers, error);
    if (!failed && run.shared->stopping)
        failed = error_set(error, STATUS_FAILED, "the dry run was stopped before its end");
    run_close(&run);
    return failed ? -1 : 0;
}
