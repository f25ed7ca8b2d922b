#include "runtime/supervisor/admission.h"

#include "common/tuples/record.h"
#include "common/tuples/truth.h"
#include "spout/columns.h"

#define CONTRADICTION                                                                                        \
    "the settings contradict the stored state (keep its own, change them with `doppel rebuild`, or use "     \
    "another --name)"

static const struct spout_settings *spout_settings(const struct applicant *applicant)
{
    return applicant->topology->nodes[0].settings;
}

static int bind_inputs(const struct applicant *applicant, const struct schema *schema, const char *owner,
                       struct error *error)
{
    for (size_t i = 0; i < applicant->input_count; i++)
        if (columns_bind(&applicant->inputs[i], schema, owner, error))
            return -1;
    return 0;
}

int admission_check_inputs(const struct applicant *applicant, struct error *error)
{
    if (!applicant->input_count)
        return 0;
    struct schema schema = {0};
    int result = columns_make_schema(&applicant->inputs[0].table, spout_settings(applicant), &schema, error);
    if (!result)
        result = bind_inputs(applicant, &schema, applicant->inputs[0].table.name, error);
    schema_free(&schema);
    return result;
}

static int check_topology(const struct applicant *applicant, struct error *error)
{
    struct topology stored;
    int result = topology_from_json(&stored, applicant->state->topology, error);
    if (!result && topology_check_same_results(applicant->topology, &stored, error))
        result = error_wrap(error, CONTRADICTION);
    topology_free(&stored);
    return result;
}

static int check_roles(const struct applicant *applicant, struct error *error)
{
    struct schema wanted = {0};
    int result = columns_make_schema(&applicant->inputs[0].table, spout_settings(applicant), &wanted, error);
    if (!result && columns_check_roles(&wanted, &applicant->state->schema, error))
        result = error_wrap(error, CONTRADICTION);
    schema_free(&wanted);
    return result;
}

/* A state without records takes whatever settings come. */
static int admit_inputs(const struct applicant *applicant, struct error *error)
{
    struct state *state = applicant->state;
    state->run += state->run == state->finished_run;
    if (state->records)
        return bind_inputs(applicant, &state->schema, "the stored state", error) ||
                       check_topology(applicant, error)
                   ? -1
                   : check_roles(applicant, error);
    schema_free(&state->schema);
    if (columns_make_schema(&applicant->inputs[0].table, spout_settings(applicant), &state->schema, error))
        return -1;
    return bind_inputs(applicant, &state->schema, applicant->inputs[0].table.name, error);
}

/* The stored records keep their ids, but the other columns may take new roles. */
static int admit_rebuild(const struct applicant *applicant, struct error *error)
{
    struct schema *stored = &applicant->state->schema, wanted = {0};
    struct table header = {.name = (char *)"the stored state"};
    for (size_t field = 0; field <= stored->names.count; field++) {
        if (field == stored->id_position)
            text_list_add(&header.columns, stored->id_name);
        if (field < stored->names.count)
            text_list_add(&header.columns, stored->names.items[field]);
    }
    struct spout_settings settings = *spout_settings(applicant);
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
 * is opened on a state that is empty, since no topology can have a colon in its name. Its keys still start
 * with this state's name, for a Redis user who may touch no others. */
static int try_bolts(const struct applicant *applicant, struct error *error)
{
    char *name = memory_format("%s:trial", applicant->topology->name);
    json_t *topology = topology_to_json(applicant->topology);
    struct bolt_context context = {&applicant->state->schema, applicant->topology->config.threshold,
                                   .across_inputs = truth_is_across_inputs(topology),
                                   .store = store_open(applicant->address, name, error)};
    json_decref(topology);
    free(name);
    int result = context.store ? 0 : -1;
    for (size_t i = 1; !result && i < applicant->topology->node_count; i++)
        result = try_bolt(&applicant->topology->nodes[i], &context, error);
    store_close(context.store);
    return result;
}

/* The results are written last, and a mistake in their options must not wait for that. */
static int check_result_options(const struct applicant *applicant, struct error *error)
{
    const struct config *config = &applicant->topology->config;
    if (config->only_changed &&
        !(config_keeps_state(config) && topology_has(applicant->topology, BOLT_CLUSTERS)))
        return error_set(error, STATUS_USAGE,
                         "--only-changed compares clusters with those of the last run; it needs --state or "
                         "--redis, and a topology with a cluster bolt");
    enum merge_rule rules[RECORD_MOST_FIELDS];
    return merge_rules_read(&config->merge, &applicant->state->schema, rules, &(uint32_t){0}, error);
}

int admission_enter(const struct applicant *applicant, struct buffer *writes, struct error *error)
{
    if (!applicant->rebuilds ? admit_inputs(applicant, error)
                             : admit_rebuild(applicant, error) || try_bolts(applicant, error))
        return -1;
    if (check_result_options(applicant, error))
        return -1;
    json_decref(applicant->state->topology);
    applicant->state->topology = topology_to_json(applicant->topology);
    state_write_beginning(applicant->state, writes);
    if (applicant->rebuilds || !applicant->state->records)
        state_write_unbuilding(applicant->state, writes);
    return 0;
}
