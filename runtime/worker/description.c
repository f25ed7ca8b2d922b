#include "runtime/worker/description.h"

#include "common/base/thread_pool.h"
#include "common/tuples/record.h"
#include "common/tuples/topology_json.h"
#include "common/tuples/truth.h"
#include "runtime/topology/catalogue.h"
#include "runtime/worker/transport.h"

/* The shards' wires share `queue_bytes`, but smaller messages than this would cost time. */
#define LEAST_SHARD_PIECE_BYTES 32768

#define AT(member) .offset = offsetof(struct description, member)

static const struct option members[] = {
    {"type", OPTION_TEXT, AT(type_name), ""},
    {"redis", OPTION_TEXT, AT(redis), ""},
    {"state", OPTION_TEXT, AT(state), ""},
    {"threshold", OPTION_RATIO, AT(threshold), "0.5"},
    {"look_up_threshold", OPTION_RATIO, AT(look_up_threshold), "0.5"},
    {"stored_records", OPTION_INTEGER, AT(stored_records), "0", 0, RECORD_MOST_NUMBER},
    {"dropped_records", OPTION_INTEGER, AT(dropped_records), "0", 0, 1ULL << 53},
    {"piece_bytes", OPTION_INTEGER, AT(piece_bytes), "262144", 1, 1 << 30},
    {"shard", OPTION_INTEGER, AT(shard), "0", 0, MOST_SHARDS - 1},
    {"shards", OPTION_INTEGER, AT(shards), "1", 1, MOST_SHARDS},
    {"threads", OPTION_INTEGER, AT(threads), "0", 0, MOST_THREADS},
    {"snapshot", OPTION_TEXT, .offset = offsetof(struct description, snapshot)},
    {"seal", OPTION_INTEGER, AT(seal), "0", 0, 1ULL << 53},
    {"next_seal", OPTION_INTEGER, AT(next_seal), "0", 0, 1ULL << 53},
    {"maps_snapshot", OPTION_BOOL, AT(maps_snapshot), "false"},
    {"temporary", OPTION_BOOL, AT(is_temporary), "false"},
    {"events", OPTION_BOOL, AT(events), "false"},
    {"moves", OPTION_BOOL, AT(moves), "false"},
    {"across_inputs", OPTION_BOOL, AT(across_inputs), "false"},
    {"one_to_one", OPTION_BOOL, AT(one_to_one), "false"},
    {"verifies", OPTION_BOOL, AT(verifies), "false"},
    {"verifies_look_ups", OPTION_BOOL, AT(verifies_look_ups), "false"},
    {0},
};

json_t *description_write(const struct topology *topology, const struct wiring *wiring, size_t instance,
                          const struct state *state, const struct redis_address *address, bool is_temporary)
{
    const struct config *config = &topology->config;
    const struct node *node = &topology->nodes[wiring->instances.items[instance].node];
    /* Where a score decides, the join's threshold only saves work. A look-up that gives just a name and a
     * birth date would fall below it, so it gets the lowest that there is. */
    const struct ratio lowest = {1, 2 * RECORD_MOST_TERMS};
    struct buffer url = {0};
    redis_address_url(address, &url);
    struct description description = {
        (char *)node->type->name,
        (char *)buffer_text(&url),
        topology->name,
        config->threshold,
        .look_up_threshold = topology_has(topology, BOLT_SCORES) ? lowest : config->threshold,
        .stored_records = state_built_records(state),
        .dropped_records = state->dropped,
        .piece_bytes = shard_part_of(wiring->instances.items[instance].shard,
                                     transport_piece_bytes(config->queue_bytes), LEAST_SHARD_PIECE_BYTES),
        .shard = wiring->instances.items[instance].shard.index,
        .shards = shard_count(wiring->instances.items[instance].shard),
        .threads = config->threads,
        .is_temporary = is_temporary,
        .events = config_feeds(config, NULL),
        .moves = kafka_sink_keeps_clusters(config_kafka(config)),
        .across_inputs = truth_is_across_inputs(state->topology),
        .one_to_one = topology_json_has_switch(state->topology, "one_to_one"),
        .verifies = node->type->emits == PART_PAIRS &&
                    wiring_parts_from(wiring, instance, false) & PART_BIT(PART_MATCHES),
        .verifies_look_ups = node->type->emits == PART_PAIRS &&
                             wiring_parts_from(wiring, instance, true) & PART_BIT(PART_MATCHES),
    };
    json_t *json = options_to_json(members, &description);
    json_object_set_new(json, "settings", options_to_json(node->type->options, node->settings));
    json_object_set_new(json, "columns", schema_to_json(&state->schema));
    json_object_set(json, "subjects", topology_json_map(state->topology, "subjects"));
    buffer_free(&url);
    return json;
}

int description_read(struct description *description, const json_t *json, struct error *error)
{
    *description = (struct description){0};
    if (options_from_json(members, description, json, error))
        return -1;
    if (description->shard >= description->shards)
        return error_set(error, STATUS_USAGE, "\"shard\" counts from 0, and must be less than \"shards\"");
    const struct bolt_type *const *type = bolt_types;
    while (*type && strcmp((*type)->name, description->type_name))
        type++;
    if (!(description->type = *type))
        return error_set(error, STATUS_USAGE, "there is no bolt of type \"%s\"", description->type_name);
    description->settings = memory_zeroed(1, (*type)->settings_size);
    description->subjects = json_object_get(json, "subjects");
    if (!schema_from_json(json_object_get(json, "columns"), &description->schema))
        return error_set(error, STATUS_USAGE, "\"columns\" must be as in a state's meta key");
    return options_from_json((*type)->options, description->settings, json_object_get(json, "settings"),
                             error);
}

void description_free(struct description *description)
{
    if (description->type)
        options_free(description->type->options, description->settings);
    free(description->settings);
    options_free(members, description);
    schema_free(&description->schema);
}
