#include "runtime/run.h"

#include <signal.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "common/clock.h"
#include "common/log.h"
#include "redis/writer.h"
#include "runtime/supervisor.h"
#include "spout/columns.h"

#define WAY_OUT "use the settings that it was made with, or another --name or --state"

static const struct spout_settings *spout_settings(const struct run *run)
{
    return run->topology->nodes[0].settings;
}

static bool is_open_already(const struct run *run, const char *path)
{
    char *key = strcmp(path, "-") ? realpath(path, NULL) : memory_format("stdin");
    bool found = false;
    for (size_t i = 0; key && i < run->inputs.count; i++)
        found |= !strcmp(run->inputs.items[i].key, key);
    free(key);
    return found;
}

static int bind_inputs(struct run *run, const struct schema *schema, const char *owner, struct error *error)
{
    for (size_t i = 0; i < run->inputs.count; i++)
        if (columns_bind(&run->inputs.items[i], schema, owner, error))
            return -1;
    return 0;
}

static int open_inputs(struct run *run, struct schema *schema, struct error *error)
{
    const struct text_list *paths = &spout_settings(run)->inputs;
    for (size_t i = 0; i < paths->count; i++) {
        if (is_open_already(run, paths->items[i]))
            log_warning("%s is named twice, and is read once", paths->items[i]);
        else if (input_open(array_extend(&run->inputs, 1), paths->items[i], &spout_settings(run)->reading,
                            error))
            return -1;
    }
    for (size_t i = 0; i < run->inputs.count; i++)
        form_announce(&run->inputs.items[i].form, run->inputs.items[i].name);
    if (!run->inputs.count)
        return 0;
    if (columns_make_schema(&run->inputs.items[0], spout_settings(run), schema, error))
        return -1;
    return bind_inputs(run, schema, run->inputs.items[0].name, error);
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
    store_close(run->claim);
    store_close(run->store);
    run->claim = run->store = NULL;
}

static int reload_state(struct run *run, struct error *error)
{
    state_free(&run->state);
    return state_load(run->store, &run->state, error);
}

static int claim_state(struct run *run, struct error *error)
{
    disconnect(run);
    if (!(run->store = backend_connect(&run->backend, run->topology->name, error)) ||
        !(run->claim = writer_claim(run->store, error)))
        return -1;
    return reload_state(run, error);
}

/* The state is loaded again within the epoch, when no earlier writer can change it any more. */
static int begin_epoch(struct run *run, struct error *error)
{
    return writer_begin_epoch(run->store, &run->epoch, error) ? -1 : reload_state(run, error);
}

int run_connect(struct run *run, struct error *error)
{
    if (claim_state(run, error))
        return -1;
    if (!run->state.format || run->state.batch < run->board->stored)
        return error_set(error, STATUS_FAILED,
                         "Redis at %s came back without all that was committed to it; turn on its "
                         "append-only file, and feed the inputs again",
                         run->backend.address.shown);
    return begin_epoch(run, error);
}

static int check_stored_topology(const struct run *run, struct error *error)
{
    struct topology stored;
    int result = topology_from_json(&stored, run->state.topology, error);
    if (!result && topology_check_same_results(run->topology, &stored, error))
        result = error_wrap(error, "the settings contradict the stored state; " WAY_OUT);
    topology_free(&stored);
    return result;
}

/* A state without records takes whatever settings come. */
static int adopt_settings(struct run *run, struct schema *schema, struct error *error)
{
    struct state *state = &run->state;
    if (!state->records && run->inputs.count) {
        schema_free(&state->schema);
        state->schema = *schema;
        *schema = (struct schema){0};
    } else if (!state->format) {
        return error_set(error, STATUS_USAGE, "there is no state called \"%s\" yet; name an input file",
                         run->topology->name);
    } else if (bind_inputs(run, &state->schema, "the stored state", error) ||
               check_stored_topology(run, error)) {
        return -1;
    } else if (run->inputs.count && columns_check_roles(schema, &state->schema, error)) {
        return error_wrap(error, "the settings contradict the stored state; " WAY_OUT);
    }
    json_decref(state->topology);
    state->topology = topology_to_json(run->topology);
    state->run += state->run == state->finished_run;
    return 0;
}

static int commit_state(struct run *run, void (*write)(const struct state *, struct buffer *),
                        struct error *error)
{
    struct buffer writes = {0};
    write(&run->state, &writes);
    int result = writer_commit(run->store, run->epoch, &writes, error);
    buffer_free(&writes);
    return result ? -1 : reload_state(run, error);
}

static int open_state(struct run *run, struct schema *schema, struct error *error)
{
    const struct config *config = &run->topology->config;
    take_signals(run);
    if (backend_open(&run->backend, config->state, config->redis, BACKEND_WRITE, error) ||
        claim_state(run, error) || begin_epoch(run, error) || adopt_settings(run, schema, error))
        return -1;
    run->first_epoch = run->epoch;
    return commit_state(run, state_write_beginning, error);
}

int run_open(struct run *run, const struct topology *topology, struct error *error)
{
    *run =
        (struct run){.topology = topology, .backend.lock = -1, .signals = -1, .started_at = clock_seconds()};
    wiring_plan(&run->wiring, topology);
    run->board = board_new(&run->wiring);
    struct schema schema = {0};
    int result = open_inputs(run, &schema, error) || open_state(run, &schema, error) ? -1 : 0;
    schema_free(&schema);
    return result;
}

int run_execute(struct run *run, struct error *error)
{
    if (supervise(run, error))
        return -1;
    /* A run that was cut short stays open, so that the same command carries on with it. */
    return run->board->stopping ? reload_state(run, error) : commit_state(run, state_write_ending, error);
}

json_t *run_figures(const struct run *run)
{
    json_t *inputs = json_array(), *forms = json_array();
    for (size_t i = 0; i < run->inputs.count; i++) {
        json_array_append_new(inputs, json_string(run->inputs.items[i].name));
        json_array_append_new(forms, input_to_json(&run->inputs.items[i]));
    }
    return json_pack("{sI so so sb sI sI sI so}", "number", (json_int_t)run->state.run, "inputs", inputs,
                     "forms", forms, "interrupted", (int)run->board->stopping, "records_added",
                     (json_int_t)run->board->records, "pairs_added", (json_int_t)run->board->pairs,
                     "restarts", (json_int_t)run->restarts, "nodes",
                     board_nodes_to_json(run->board, &run->wiring, run->topology));
}

void run_close(struct run *run)
{
    disconnect(run);
    backend_close(&run->backend);
    state_free(&run->state);
    for (size_t i = 0; i < run->inputs.count; i++)
        input_close(&run->inputs.items[i]);
    array_free(&run->inputs);
    board_free(run->board);
    wiring_free(&run->wiring);
    if (run->signals >= 0)
        close(run->signals);
}
