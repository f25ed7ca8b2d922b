#include "runtime/supervisor/stored.h"
#include "redis/cluster_ids.h"

#include "common/base/file.h"
#include "matching/model/json.h"
#include "query/stored_model.h"
#include "runtime/control/questions.h"
#include "runtime/sinks/outbox.h"
#include "runtime/sinks/sinks.h"
#include "runtime/supervisor/supervisor.h"
#include "spout/expiry.h"

static int choose_name(struct stored *stored, const char *wanted, struct error *error)
{
    struct text_list names = {0};
    struct store *store = backend_connect(&stored->backend, "", error);
    int result = store ? store_list_names(store, &names, error) : -1;
    store_close(store);
    struct suggestion choices =
        text_suggest(wanted ? wanted : "", (const char *const *)names.items, names.count);
    if (!result && (wanted ? text_list_has(&names, wanted) : names.count == 1))
        stored->name = memory_format("%s", wanted ? wanted : names.items[0]);
    else if (!result && !names.count)
        result =
            error_set(error, STATUS_USAGE,
                      "no state is stored there; `doppel run` with the same --state or --redis makes one");
    else if (!result && wanted)
        result = error_set(error, STATUS_USAGE, "no state there is called \"%s\"; %s", wanted, choices.text);
    else if (!result)
        result =
            error_set(error, STATUS_USAGE, "several states are stored there; with --name, %s", choices.text);
    text_list_free(&names);
    return result;
}

int stored_open_unbuilt(struct stored *stored, const struct stored_flags *flags, struct error *error)
{
    *stored = (struct stored){.backend = BACKEND_CLOSED};
    if (!flags->state && !flags->redis)
        return error_set(error, STATUS_USAGE, "say where the state is, with --state DIR or --redis URL");
    if (backend_open(&stored->backend, flags->state, flags->redis, BACKEND_READ, error) ||
        choose_name(stored, flags->name, error) ||
        !(stored->store = backend_connect(&stored->backend, stored->name, error)) ||
        store_guard_numbers(stored->store, error) || state_load(stored->store, &stored->state, error))
        return -1;
    snapshots_locate_score(flags->state, stored->name, &stored->state, &stored->snapshot);
    return stored->state.format ? 0
                                : error_set(error, STATUS_USAGE, "the state \"%s\" is empty", stored->name);
}

static int open_built(struct stored *stored, const struct stored_flags *flags, struct error *error)
{
    if (stored_open_unbuilt(stored, flags, error))
        return -1;
    if (stored->state.unbuilt || stored->state.pending_ids == PENDING_REBUILD)
        return error_set(
            error, STATUS_USAGE,
            "the state \"%s\" is part-way through a rebuild; let that end, or run `doppel rebuild` again",
            stored->name);
    return 0;
}

static int do_nothing(struct run *run, void *context, struct error *error)
{
    (void)run, (void)context, (void)error;
    return 0;
}

/* The spout deletes what has expired before it takes any question. This one changes nothing else, where a run
 * with no question might learn a new model. A topology that is running on the state does its own expiring. */
static int delete_expired(struct stored *stored, const struct stored_flags *flags, struct topology *topology,
                          struct error *error)
{
    if (stored_lend_home(stored, flags, topology, error) || stored_keep_events(stored, topology, error))
        return -1;
    struct run run;
    json_t *request = json_pack("{ss}", "verb", "put");
    bool failed =
        run_open(&run, RUN_ERASE, topology, &stored->backend, error) || question_draft(&run, request, error);
    if (!failed) {
        question_send(&run);
        failed = supervise(&run, do_nothing, NULL, error);
    }
    failed &= !run.claim.was_refused;
    run_close(&run);
    json_decref(request);
    return failed ? error_wrap(error, "cannot delete the records that have expired") : 0;
}

int stored_open(struct stored *stored, const struct stored_flags *flags, struct error *error)
{
    if (open_built(stored, flags, error))
        return -1;
    if (flags->state && !stored->backend.is_private)
        return 0;
    struct topology topology;
    bool is_owed = false;
    bool failed = topology_from_json(&topology, stored->state.topology, error) ||
                  expiry_is_owed(topology.nodes[0].settings, stored->store, &is_owed, error) ||
                  (is_owed && delete_expired(stored, flags, &topology, error));
    topology_free(&topology);
    if (failed || !is_owed)
        return failed ? -1 : 0;
    stored_close(stored);
    return open_built(stored, flags, error);
}

/* A model that was given with --model is one of the state's settings, where a learnt one is a result. */
static int keep_given_model(const struct stored *stored, struct topology *topology, struct error *error)
{
    struct model model;
    struct buffer text = {0};
    struct new_file file;
    bool is_there;
    char *path = memory_format("%s/given-model.json", stored->backend.scratch.path);
    model_open(&model, &stored->state.schema);
    /* A rebuild mends a state whose model cannot be read, so that is no error here. */
    int result = stored_model_find(stored->store, NULL, &model, &is_there, error) && !is_there ? -1 : 0;
    if (model.fixed && facts_count(&model.facts) && !(result = new_file_open(&file, path, 0600, error))) {
        model_write(&model, &text);
        fputs(buffer_text(&text), file.stream);
        result = new_file_commit(&file, error) ? -1 : topology_set(topology, "model", path, error);
    }
    free(path);
    model_close(&model);
    buffer_free(&text);
    return result;
}

int stored_load_topology(const struct stored *stored, struct topology *topology, struct error *error)
{
    return topology_from_json(topology, stored->state.topology, error)
               ? -1
               : keep_given_model(stored, topology, error);
}

int stored_lend_home(const struct stored *stored, const struct stored_flags *flags, struct topology *topology,
                     struct error *error)
{
    if (flags->state && !stored->backend.is_private)
        return error_set(error, STATUS_USAGE,
                         "another doppel is using the state in %s; wait for it, or stop it", flags->state);
    if (topology_set(topology, "name", stored->name, error))
        return -1;
    return flags->state ? topology_set(topology, "state", flags->state, error)
                        : topology_set(topology, "redis", flags->redis, error);
}

int stored_keep_events(const struct stored *stored, struct topology *topology, struct error *error)
{
    bool has_printed;
    if (outbox_has_fed(stored->store, &stdout_sink, &has_printed, error))
        return -1;
    return has_printed ? topology_set(topology, "events", "true", error) : 0;
}

void stored_close(struct stored *stored)
{
    state_free(&stored->state);
    store_close(stored->store);
    backend_close(&stored->backend);
    free(stored->name);
}
