#include "runtime/supervisor/stored.h"

#include "common/base/file.h"
#include "matching/matcher/widen.h"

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
    return stored->state.format ? 0
                                : error_set(error, STATUS_USAGE, "the state \"%s\" is empty", stored->name);
}

int stored_open(struct stored *stored, const struct stored_flags *flags, struct error *error)
{
    if (stored_open_unbuilt(stored, flags, error))
        return -1;
    if (stored->state.unbuilt)
        return error_set(
            error, STATUS_USAGE,
            "the state \"%s\" is part-way through a rebuild; let that end, or run `doppel rebuild` again",
            stored->name);
    return 0;
}

/* A model that was given with --model is one of the state's settings, where a learnt one is a result. */
static int keep_given_model(const struct stored *stored, struct topology *topology, struct error *error)
{
    struct buffer text = {0};
    int result = store_hash_get(stored->store, KEY_MODEL, MODEL_FIELD, &text, error);
    widen_model_text(&text, &stored->state.schema);
    json_t *model = json_loads(buffer_text(&text), 0, NULL);
    char *path = memory_format("%s/given-model.json", stored->backend.scratch.path);
    struct new_file file;
    if (json_is_true(json_object_get(model, "fixed")) &&
        !(result = new_file_open(&file, path, 0600, error))) {
        fputs(text.bytes, file.stream);
        result = new_file_commit(&file, error) ? -1 : topology_set(topology, "model", path, error);
    }
    free(path);
    json_decref(model);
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

void stored_close(struct stored *stored)
{
    state_free(&stored->state);
    store_close(stored->store);
    backend_close(&stored->backend);
    free(stored->name);
}
