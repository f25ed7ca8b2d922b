#include "runtime/supervisor/run.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/base/clock.h"
#include "common/base/log.h"
#include "redis/compaction.h"
#include "redis/writer.h"
#include "redis/writes.h"
#include "runtime/supervisor/admission.h"
#include "runtime/supervisor/saved_settings.h"
#include "spout/named_sources.h"

#define RUN_REQUEST(run)                                                                                     \
    (&(struct run_request){(run)->topology, (run)->inputs.items, (run)->inputs.count,                        \
                           (run)->purpose == RUN_REBUILD, &(run)->state, &(run)->backend.address,            \
                           (run)->store, &(run)->absent})

static int open_inputs(struct run *run, struct error *error)
{
    const struct node *spout = &run->topology->nodes[0];
    const struct config *config = &run->topology->config;
    const struct source_context context = {spout->settings, config->redis ? buffer_text(&run->url) : NULL,
                                           config_keeps_state(config), config->redis_patience,
                                           .kafka = &config_kafka(config)->cluster};
    if (inputs_open(&run->inputs, spout->type, context, error))
        return -1;
    return config_may_have_state(config) ? 0 : admission_check_inputs(RUN_REQUEST(run), error);
}

/* The inputs are open by now, which is right: the options for reading them are never stored. */
static int load_saved_settings(struct run *run, struct error *error)
{
    if (saved_settings_load(&run->backend, run->topology, &run->saved_topology, error))
        return -1;
    if (!run->saved_topology.node_count)
        return 0;
    run->topology = &run->saved_topology;
    for (size_t i = 0; i < run->inputs.count; i++) {
        run->inputs.items[i].context.settings = run->topology->nodes->settings;
        run->inputs.items[i].source = named_source_in_use(run->topology->nodes->settings);
    }
    return 0;
}

static void take_signals(struct run *run)
{
    sigset_t heard;
    sigemptyset(&heard);
    sigaddset(&heard, SIGCHLD);
    sigaddset(&heard, SIGINT);
    sigaddset(&heard, SIGTERM);
    struct sigaction hangup;
    if (!sigaction(SIGHUP, NULL, &hangup) && hangup.sa_handler != SIG_IGN) /* as under nohup */
        sigaddset(&heard, SIGHUP);
    signal(SIGCHLD, SIG_DFL);
    sigprocmask(SIG_BLOCK, &heard, NULL);
    run->signals = signalfd(-1, &heard, SFD_CLOEXEC | SFD_NONBLOCK);
}

static void disconnect(struct run *run)
{
    claim_release(&run->claim);
    store_close(run->store);
    run->store = NULL;
}

static int reload_state(struct run *run, struct error *error)
{
    state_free(&run->state);
    return state_load(run->store, &run->state, error);
}

static int connect_to_state(struct run *run, struct error *error)
{
    disconnect(run);
    if (!(run->store = backend_connect(&run->backend, run->topology->name, error)))
        return -1;
    return reload_state(run, error);
}

/* Loads the state again, since an earlier writer could still change it until the new epoch began. */
static int begin_epoch(struct run *run, struct error *error)
{
    if (claim_take(&run->claim, run->store, error))
        return -1;
    run->epoch = run->claim.epoch;
    return compaction_remove_drafts(run->store, error) ? -1 : reload_state(run, error);
}

int run_reconnect(struct run *run, struct error *error)
{
    if (connect_to_state(run, error))
        return -1;
    if (!run->state.format || run->state.batch < run->shared->stored)
        return error_set(error, STATUS_FAILED,
                         "Redis at %s came back without all that was committed to it; turn on its "
                         "append-only file, and feed the inputs again",
                         run->backend.address.shown);
    return begin_epoch(run, error);
}

static int commit_writes(struct run *run, const struct buffer *writes, struct error *error)
{
    return writes->size && writer_commit(run->store, run->epoch, writes, error) ? -1
                                                                                : reload_state(run, error);
}

static int enter_state(struct run *run, struct error *error)
{
    if (connect_to_state(run, error) || (!run->state.format && writer_require_vacant(run->store, error)) ||
        begin_epoch(run, error))
        return -1;
    run->first_epoch = run->epoch;
    run->records_at_start = run->state.dropped + run->state.records;
    if (run->purpose != RUN_FEED && run->purpose != RUN_REBUILD)
        return 0;
    struct buffer writes = {0};
    int result = admission_enter(RUN_REQUEST(run), &writes, error) ? -1 : commit_writes(run, &writes, error);
    buffer_free(&writes);
    return result;
}

/* The user's Redis must be there at the start. A private one that is killed just then is started again. */
static int open_state(struct run *run, bool uses_saved_settings, struct error *error)
{
    for (; (uses_saved_settings && !run->saved_topology.node_count && load_saved_settings(run, error)) ||
           enter_state(run, error);
         run->restarts++) {
        if (error->status != STATUS_RETRY || !run->backend.is_private ||
            run->restarts == run->topology->config.restarts)
            return -1;
        redis_server_stop(&run->backend.server);
    }
    return 0;
}

int run_open(struct run *run, enum run_purpose purpose, struct topology *topology, struct backend *backend,
             struct error *error)
{
    const struct config *config = &topology->config;
    *run = (struct run){purpose,
                        topology,
                        .backend = backend ? *backend : BACKEND_CLOSED,
                        .signals = -1,
                        .started_at = clock_seconds(),
                        .claim.is_brief = purpose == RUN_ERASE || purpose == RUN_LOOK_UP};
    if (backend)
        *backend = BACKEND_CLOSED;
    log_configure(config->log_format, config->log_level);
    bool uses_saved_settings = purpose == RUN_FEED && topology->is_default && config_may_have_state(config);
    struct redis_address address;
    if (config->redis && redis_address_of_state(&address, config->redis, config->redis_password, error))
        return -1;
    if (config->redis)
        redis_address_url(&address, &run->url);
    if (purpose == RUN_FEED && open_inputs(run, error))
        return -1;
    if (!backend && backend_open(&run->backend, config->state, config->redis ? buffer_text(&run->url) : NULL,
                                 BACKEND_WRITE, error))
        return -1;
    run->rewriter = (struct rewriter){.folder = run->backend.folder, .patience = config->erase_within};
    take_signals(run); /* only now, so that Ctrl-C ends a wait for the turn */
    if (open_state(run, uses_saved_settings, error))
        return -1;
    wiring_plan(&run->wiring, run->topology);
    run->shared = shared_status_new(&run->wiring);
    return 0;
}

int run_unbuild(struct run *run, struct error *error)
{
    struct text_pool absent = {0}; /* the run's own stays, for its inputs */
    struct run_request request = {run->topology,        .rebuilds = true,
                                  .state = &run->state, .address = &run->backend.address,
                                  .store = run->store,  .absent = &absent};
    struct buffer writes = {0};
    int result = admission_enter(&request, &writes, error) ? -1 : commit_writes(run, &writes, error);
    buffer_free(&writes);
    text_pool_free(&absent);
    return result;
}

int run_compact(struct run *run, struct error *error)
{
    if (reload_state(run, error))
        return -1;
    if (!compaction_run(run->store, &run->state, run->epoch, error)) {
        run->compactions++;
        return reload_state(run, error);
    }
    if (error->status == STATUS_RETRY)
        return -1;
    log_warning("cannot compact the state, so deleted records take memory until the next run: %s",
                error->message);
    run->shared->cannot_compact = true;
    return compaction_remove_drafts(run->store, error);
}

int run_conclude(struct run *run, struct error *error)
{
    /* A run that was cut short stays open, so that the same command carries on with it. */
    struct buffer writes = {0};
    if (run->purpose == RUN_FEED && !run->shared->stopping)
        write_number_field(&writes, KEY_META, "finished_run", run->state.run);
    int result = commit_writes(run, &writes, error);
    buffer_free(&writes);
    return result;
}

json_t *run_figures(const struct run *run)
{
    json_t *inputs = json_array(), *forms = json_array();
    for (size_t i = 0; i < run->inputs.count; i++) {
        json_array_append_new(inputs, json_string(run->inputs.items[i].table.name));
        json_array_append_new(forms, table_dialect_to_json(&run->inputs.items[i].table));
    }
    return json_pack("{sI so so sb sI sI sI so}", "number", (json_int_t)run->state.run, "inputs", inputs,
                     "forms", forms, "interrupted", (int)run->shared->stopping, "records_added",
                     (json_int_t)(run->state.dropped + run->state.records - run->records_at_start),
                     "pairs_added", (json_int_t)run->shared->pairs, "restarts", (json_int_t)run->restarts,
                     "nodes", shared_status_nodes_to_json(run->shared, &run->wiring, run->topology));
}

void run_close(struct run *run)
{
    disconnect(run);
    backend_close(&run->backend);
    state_free(&run->state);
    inputs_close(&run->inputs);
    text_pool_free(&run->absent);
    shared_status_free(run->shared);
    wiring_free(&run->wiring);
    buffer_free(&run->url);
    topology_free(&run->saved_topology);
    if (run->signals >= 0)
        close(run->signals);
}
