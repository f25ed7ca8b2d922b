#include "runtime/supervisor/saved_settings.h"

#include "redis/state.h"
#include "spout/named_sources.h"

static bool is_named_by_a_flag(const struct topology *given)
{
    for (size_t i = 0; i < given->overrides.count; i++)
        if (!strncmp(given->overrides.items[i], "name=", strlen("name=")))
            return true;
    return false;
}

/* A folder's only state is the one that is meant. A Redis may be shared, so there only the name counts. */
static char *choose_name(struct backend *backend, const struct topology *given, struct error *error)
{
    if (!backend->folder || is_named_by_a_flag(given))
        return memory_format("%s", given->name);
    struct text_list names = {0};
    struct store *store = backend_connect(backend, "", error);
    char *name = !store || store_list_names(store, &names, error)
                     ? NULL
                     : memory_format("%s", names.count == 1 ? names.items[0] : given->name);
    store_close(store);
    text_list_free(&names);
    return name;
}

/* A state does not keep where a server is, so only a topology file can name one. This run reads files. */
static void make_spout_read_files(json_t *topology)
{
    json_t *spout = json_array_get(json_object_get(topology, "spouts"), 0), *value;
    const char *key;
    void *next;
    json_object_foreach_safe(spout, next, key, value)
    {
        if (strcmp(key, "id") && strcmp(key, "sources") && !options_find(file_spout.options, key))
            json_object_del(spout, key);
    }
    json_object_set_new(spout, "type", json_string(file_spout.name));
}

static int adopt(json_t *stored, const struct topology *given, struct topology *saved_topology,
                 struct error *error)
{
    make_spout_read_files(stored);
    if (topology_from_json(saved_topology, stored, error) ||
        topology_override(saved_topology, &given->overrides, error))
        return -1;
    const struct text_list *inputs = &((const struct spout_settings *)given->nodes->settings)->inputs;
    named_sources_replace_inputs(saved_topology->nodes->settings, inputs->items, inputs->count);
    return 0;
}

static int note_reject(void *are_proven, size_t index, const char *row, size_t length, struct error *error)
{
    (void)index, (void)row, (void)length, (void)error;
    *(bool *)are_proven = false;
    return 0;
}

/* A state may have no records because its first run had the wrong settings, and those must not stick. But if
 * that run ended and rejected nothing, its input was only empty. */
static int judge_settings(struct store *store, const struct state *state, bool *are_proven,
                          struct error *error)
{
    *are_proven = state->records || state->finished_run;
    return state->records ? 0 : store_list_each(store, KEY_REJECTS, 0, 1, note_reject, are_proven, error);
}

int saved_settings_load(struct backend *backend, const struct topology *given,
                        struct topology *saved_topology, struct error *error)
{
    char *name = choose_name(backend, given, error);
    struct store *store = name ? backend_connect(backend, name, error) : NULL;
    struct state state = {0};
    bool has_inputs = ((const struct spout_settings *)given->nodes->settings)->inputs.count > 0;
    bool are_proven = false;
    bool failed = !store || state_load(store, &state, error) ||
                  judge_settings(store, &state, &are_proven, error) ||
                  ((are_proven || (state.format && !has_inputs)) &&
                   adopt(state.topology, given, saved_topology, error));
    state_free(&state);
    store_close(store);
    free(name);
    return failed ? -1 : 0;
}
