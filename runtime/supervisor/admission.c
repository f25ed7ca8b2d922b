#include "runtime/supervisor/admission.h"

#include "spout/columns.h"

#define CONTRADICTION                                                                                        \
    "the settings contradict the stored state (keep its own, change them with `doppel rebuild`, or use "     \
    "another --name)"

static const struct spout_settings *spout_settings(const struct run *run)
{
    return run->topology->nodes[0].settings;
}

static int bind_inputs(struct run *run, const struct schema *schema, const char *owner, struct error *error)
{
    for (size_t i = 0; i < run->inputs.count; i++)
        if (columns_bind(&run->inputs.items[i], schema, owner, error))
            return -1;
    return 0;
}

int admission_check_inputs(struct run *run, struct error *error)
{
    if (!run->inputs.count)
        return 0;
    struct schema schema = {0};
    int result = columns_make_schema(&run->inputs.items[0], spout_settings(run), &schema, error);
    if (!result)
        result = bind_inputs(run, &schema, run->inputs.items[0].name, error);
    schema_free(&schema);
    return result;
}

static int check_topology(const struct run *run, struct error *error)
{
    struct topology stored;
    int result = topology_from_json(&stored, run->state.topology, error);
    if (!result && topology_check_same_results(run->topology, &stored, error))
        result = error_wrap(error, CONTRADICTION);
    topology_free(&stored);
    return result;
}

static int check_roles(const struct run *run, struct error *error)
{
    struct schema wanted = {0};
    int result = columns_make_schema(&run->inputs.items[0], spout_settings(run), &wanted, error);
    if (!result && columns_check_roles(&wanted, &run->state.schema, error))
        result = error_wrap(error, CONTRADICTION);
    schema_free(&wanted);
    return result;
}

/* A state without records takes whatever settings come. */
static int admit_inputs(struct run *run, struct error *error)
{
    struct state *state = &run->state;
    state->run += state->run == state->finished_run;
    if (state->records)
        return bind_inputs(run, &state->schema, "the stored state", error) || check_topology(run, error)
                   ? -1
                   : check_roles(run, error);
    schema_free(&state->schema);
    if (columns_make_schema(&run->inputs.items[0], spout_settings(run), &state->schema, error))
        return -1;
    return bind_inputs(run, &state->schema, run->inputs.items[0].name, error);
}

/* The stored records keep their ids, but the other columns may take new roles. */
static int admit_rebuild(struct run *run, struct error *error)
{
    struct schema *stored = &run->state.schema, wanted = {0};
    struct input header = {.name = (char *)"the stored state"};
    for (size_t field = 0; field <= stored->names.count; field++) {
        if (field == stored->id_position)
            text_list_add(&header.columns, stored->id_name);
        if (field < stored->names.count)
            text_list_add(&header.columns, stored->names.items[field]);
    }
    struct spout_settings settings = *spout_settings(run);
    settings.id = settings.id ? settings.id : stored->id_name;
    int result = columns_make_schema(&header, &settings, &wanted, error);
    if (!result && wanted.id_position != stored->id_position)
        result = error_set(error, STATUS_USAGE,
                           "a rebuild cannot change the id column; feed the inputs to a new state");
    schema_free(result ? &wanted : stored);
    if (!result)
        *stored = wanted;
    text_list_free(&header.columns);
    return result;
}

static int try_bolt(const struct node *node, const struct bolt_context *context, struct error *error)
{
    const struct bolt_type *type = node->type;
    uint64_t counters[BOLT_MOST_COUNTERS] = {0};
    struct bolt bolt = {context, node->settings, counters, NULL};
    int result =
        (type->open && type->open(&bolt, error)) || (type->restore && type->restore(&bolt, error)) ? -1 : 0;
    if (type->close)
        type->close(&bolt);
    return result;
}

/* A rebuild begins by dropping the results, so a mistake in a bolt's options must show before that. Each bolt
 * is opened on a state that is empty, since no topology can have its name. */
static int try_bolts(const struct run *run, struct error *error)
{
    struct bolt_context context = {&run->state.schema, run->topology->config.threshold,
                                   .store = store_open(&run->backend.address, "(trial)", error)};
    int result = context.store ? 0 : -1;
    for (size_t i = 1; !result && i < run->topology->node_count; i++)
        result = try_bolt(&run->topology->nodes[i], &context, error);
    store_close(context.store);
    return result;
}

int admission_enter(struct run *run, struct buffer *writes, struct error *error)
{
    if (run->purpose != RUN_FEED && run->purpose != RUN_REBUILD)
        return 0;
    if (run->purpose == RUN_FEED ? admit_inputs(run, error)
                                 : admit_rebuild(run, error) || try_bolts(run, error))
        return -1;
    json_decref(run->state.topology);
    run->state.topology = topology_to_json(run->topology);
    state_write_beginning(&run->state, writes);
    if (run->purpose == RUN_REBUILD || !run->state.records)
        state_write_unbuilding(&run->state, writes);
    return 0;
}
