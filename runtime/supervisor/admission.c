#include "runtime/supervisor/admission.h"

#include "common/base/log.h"
#include "common/tuples/record.h"
#include "common/tuples/topology_json.h"
#include "common/tuples/truth.h"
#include "redis/cluster_ids.h"
#include "runtime/sinks/outbox.h"
#include "runtime/sinks/sinks.h"
#include "runtime/supervisor/column_alignment.h"
#include "runtime/supervisor/source_admission.h"
#include "runtime/topology/time_column.h"
#include "spout/absent.h"
#include "spout/columns.h"
#include "spout/layout.h"
#include "spout/renamed_source.h"
#include "spout/sources/sources.h"

#define CONTRADICTION                                                                                        \
    "the settings contradict the stored state (keep its own, change them with `doppel rebuild`, or use "     \
    "another --name)"

static const struct spout_settings *spout_settings(const struct run_request *request)
{
    return request->topology->nodes[0].settings;
}

static int unite(const struct run_request *request, const struct schema *stored, struct schema *schema,
                 struct error *error)
{
    return layouts_unite(stored, request->inputs, request->input_count, spout_settings(request), true, schema,
                         error);
}

int admission_check_inputs(const struct run_request *request, struct error *error)
{
    struct schema schema = {0};
    int result = source_admission_settle(request, error);
    if (!result && request->input_count)
        result = unite(request, NULL, &schema, error);
    schema_free(&schema);
    return result;
}

static int check_topology(const struct run_request *request, struct error *error)
{
    struct topology stored;
    int result = topology_from_json(&stored, request->state->topology, error);
    if (!result && topology_check_same_results(request->topology, &stored, error))
        result = error_wrap(error, CONTRADICTION);
    topology_free(&stored);
    return result;
}

/* Says what the user may not expect of an input that lacks columns. */
static void warn_of_gaps(const struct run_request *request, const struct input *input, size_t stored_fields)
{
    const struct schema *schema = &request->state->schema;
    bool is_numbered = input->id_column == SCHEMA_NONE;
    if (is_numbered && schema->id_name && !input_source_name(input))
        log_warning("%s has no id column, so its rows go by their numbers; --map %s=COL names one",
                    input->table.name, schema->id_name);
    else if (is_numbered && (input->spool || input->type == &file_source || input->type == &followed_source))
        log_info("%s has no id column, so its rows go by their numbers; --id COL names one",
                 input->table.name);
    if (input->deletion_field != SCHEMA_NONE && input->deletion_field >= stored_fields &&
        !input->is_reference && !layout_has(input, input->deletion_field))
        log_info("%s has no column \"%s\"; delete_when applies to the inputs that have it", input->table.name,
                 schema->names.items[input->deletion_field]);
    const char *own_time = input_source_name(input) ? input->source->newest : NULL;
    uint32_t time_field = own_time && *own_time ? schema_find(schema, input->context.newest) : SCHEMA_NONE;
    if (time_field != SCHEMA_NONE && !layout_has(input, time_field))
        log_warning(
            "%s lacks \"%s\", so none of its rows counts as late; --newest COL names another time column",
            input->table.name, own_time);
    uint32_t lacking = 0;
    while (lacking < stored_fields &&
           (input->field_columns.items[lacking] != SCHEMA_NONE || lacking == input->deletion_field))
        lacking++;
    if (lacking < stored_fields && input->source->on_repeated_id == REPEATED_ID_UPDATE &&
        !input->is_reference && !spout_settings(request)->next)
        log_info("%s lacks the column \"%s\", so the records that it updates will be empty there",
                 input->table.name, schema->names.items[lacking]);
}

/* A state without records takes whatever settings come. Any other keeps its own, and may gain columns. */
static int admit_inputs(const struct run_request *request, struct error *error)
{
    struct state *state = request->state;
    state->run += state->run == state->finished_run;
    if (spout_settings(request)->reference && !topology_has(request->topology, BOLT_CLUSTERS))
        return error_set(error, STATUS_USAGE,
                         "--reference needs a topology with a cluster bolt, such as the default; use --link "
                         "with this one");
    if (!request->input_count && !state->format)
        return error_set(error, STATUS_USAGE,
                         "no state \"%s\" is stored there; name an input, which may be just a header",
                         request->topology->name);
    size_t stored_fields = state->records ? state->schema.names.count : 0;
    struct schema wanted = {0};
    int result =
        unite(request, state->records || !request->input_count ? &state->schema : NULL, &wanted, error);
    if (!result && state->records)
        result = check_topology(request, error)                        ? -1
                 : columns_check_roles(&wanted, &state->schema, error) ? error_wrap(error, CONTRADICTION)
                                                                       : 0;
    schema_free(&state->schema);
    state->schema = wanted;
    for (size_t i = 0; !result && i < request->input_count; i++)
        result = layout_bind(&request->inputs[i], &state->schema, error);
    if (result || column_alignment_check(request, stored_fields, error))
        return -1;
    for (size_t i = 0; i < request->input_count; i++)
        warn_of_gaps(request, &request->inputs[i], stored_fields);
    return 0;
}

/* The stored records keep their ids, but the other columns may take new roles. */
static int admit_rebuild(const struct run_request *request, struct error *error)
{
    struct schema *stored = &request->state->schema, wanted = {0};
    int result = unite(request, stored, &wanted, error);
    if (!result && wanted.id_position != stored->id_position)
        result = error_set(error, STATUS_USAGE,
                           "a rebuild cannot change the id column; feed the inputs to a new state");
    schema_free(result ? &wanted : stored);
    if (!result)
        *stored = wanted;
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
static int try_bolts(const struct run_request *request, struct error *error)
{
    char *name = memory_format("%s:trial", request->topology->name);
    json_t *topology = topology_to_json(request->topology);
    struct bolt_context context = {&request->state->schema, request->topology->config.threshold,
                                   .across_inputs = truth_is_across_inputs(topology),
                                   .store = store_open(request->address, name, error)};
    json_decref(topology);
    free(name);
    int result = context.store ? 0 : -1;
    for (size_t i = 1; !result && i < request->topology->node_count; i++)
        result = try_bolt(&request->topology->nodes[i], &context, error);
    store_close(context.store);
    return result;
}

/* The state is about to remember the settings, so any that a bolt would refuse must show now. */
static int let_bolts_vet(const struct run_request *request, struct error *error)
{
    const struct state *state = request->state;
    const struct bolt_context context = {&state->schema, request->topology->config.threshold,
                                         state_built_records(state), .store = request->store};
    for (size_t i = 1; state->records && i < request->topology->node_count; i++) {
        const struct node *node = &request->topology->nodes[i];
        if (node->type->traits & BOLT_VETS_SETTINGS && try_bolt(node, &context, error))
            return -1;
    }
    return 0;
}

static bool has_reference(const struct run_request *request)
{
    bool has = spout_settings(request)->reference;
    for (size_t i = 0; i < request->state->origins.count; i++)
        has |= request->state->origins.items[i].is_reference;
    return has;
}

/* The results are written last, and a mistake in their options must not wait for that. */
static int check_result_options(const struct run_request *request, struct error *error)
{
    const struct config *config = &request->topology->config;
    if (config->only_changed &&
        !(config_keeps_state(config) && topology_has(request->topology, BOLT_CLUSTERS)))
        return error_set(error, STATUS_USAGE,
                         "--only-changed compares clusters with those of the last run; it needs --state or "
                         "--redis, and a topology with a cluster bolt");
    if (config->near_misses && !(has_reference(request) && topology_has(request->topology, BOLT_SCORES)))
        return error_set(
            error, STATUS_USAGE,
            "--near-misses lists rows of a reference list; it needs --reference, and a topology with "
            "a score bolt");
    if (config->related &&
        !(topology_has(request->topology, BOLT_CLUSTERS) && topology_has(request->topology, BOLT_SCORES)))
        return error_set(error, STATUS_USAGE,
                         "--related needs a topology with a score and a cluster bolt, such as the default");
    const struct input *last = request->input_count ? &request->inputs[request->input_count - 1] : NULL;
    if (kafka_sink_check(config_kafka(config), last && last->type == &kafka_source ? last->table.name : NULL,
                         topology_has(request->topology, BOLT_CLUSTERS), error))
        return -1;
    enum merge_rule rules[RECORD_MOST_FIELDS];
    return merge_rules_read(&config->merge, &request->state->schema, rules, &(uint32_t){0}, error);
}

static int check_change_of_topics(const struct run_request *request, struct error *error)
{
    const struct state *state = request->state;
    bool events_wait;
    if (!state->topology)
        return 0;
    if (outbox_has_waiting(request->store, &kafka_sink, &events_wait, error))
        return -1;
    struct topology stored;
    int result =
        topology_from_json(&stored, state->topology, error)
            ? -1
            : kafka_sink_check_change(config_kafka(&request->topology->config), config_kafka(&stored.config),
                                      events_wait, !request->rebuilds && state->records > state->dead, error);
    topology_free(&stored);
    return result;
}

/* Call it once the state has its new topology. */
static int admit_stable_ids(const struct run_request *request, struct buffer *writes, struct error *error)
{
    const struct state *state = request->state;
    if (topology_json_has_switch(state->topology, "stable_ids"))
        return cluster_ids_write_beginning(request->store, state, request->rebuilds, writes, error);
    if (state->has_stable_ids && state->records)
        return error_set(error, STATUS_USAGE,
                         "the state has stable ids, which these settings would lose; add --stable-ids, or "
                         "`stable_ids: true` to the topology's cluster bolt");
    return 0;
}

static int find_absent(const struct run_request *request, struct error *error)
{
    text_pool_free(request->absent);
    if (absent_find(request->inputs, request->input_count, request->state, request->store, time_column_read,
                    request->absent, error))
        return -1;
    if (text_pool_count(request->absent))
        log_info("records that --full deletes, since their source no longer has them: %s",
                 text_grouped(text_pool_count(request->absent)).text);
    return 0;
}

int admission_enter(const struct run_request *request, struct buffer *writes, struct error *error)
{
    if (source_admission_settle(request, error))
        return -1;
    if (!request->rebuilds ? admit_inputs(request, error) || let_bolts_vet(request, error)
                           : admit_rebuild(request, error) || try_bolts(request, error))
        return -1;
    if (check_result_options(request, error) || check_change_of_topics(request, error) ||
        renamed_source_refuse(request->inputs, request->input_count, request->state, request->store, error) ||
        find_absent(request, error))
        return -1;
    source_admission_drop_recognised_id(request);
    json_decref(request->state->topology);
    request->state->topology = topology_to_json(request->topology);
    state_write_beginning(request->state, writes);
    if (request->rebuilds || !request->state->records)
        state_write_unbuilding(request->state, writes);
    return admit_stable_ids(request, writes, error);
}
