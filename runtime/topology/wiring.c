#include "runtime/topology/wiring.h"

/* A node's instances follow each other, shard by shard. */
static void add_instances(struct wiring *wiring, const struct topology *topology, size_t *first_instance)
{
    for (size_t i = 0; i < topology->node_count; i++) {
        const struct node *node = &topology->nodes[i];
        uint32_t shards = topology_shards_of(topology, i), count = shards * node->parallelism;
        first_instance[i] = wiring->instances.count;
        for (uint32_t copy = 0; copy < count; copy++) {
            struct instance *instance = array_extend(&wiring->instances, 1);
            *instance = (struct instance){i, .shard = {copy / node->parallelism, shards - 1}};
            snprintf(instance->name, sizeof instance->name, count > 1 ? "%s/%u" : "%s", node->id, copy + 1);
        }
    }
    first_instance[topology->node_count] = wiring->instances.count;
    array_push(&wiring->instances, {COMMITTER_NODE, .name = "committer"});
}

static bool is_in_a_row(const struct topology *topology, const struct instance *instance)
{
    return topology->nodes[instance->node].type->sharding == SHARDING_IN_A_ROW;
}

static bool emits_stream(const struct topology *topology, const struct instance *instance)
{
    return !is_in_a_row(topology, instance) || shard_is_last(instance->shard);
}

/* The node that sends look-ups to `node`. That is its upstream, except that a scoring bolt gets them from
 * before the stateless filters. */
static size_t source_of_look_ups(const struct topology *topology, size_t node)
{
    size_t source = topology->nodes[node].upstream;
    while (topology->nodes[node].type->traits & BOLT_SCORES && topology->nodes[source].type->stateless)
        source = topology->nodes[source].upstream;
    return source;
}

static bool sees_look_ups(const struct topology *topology, size_t node)
{
    size_t on_the_way = topology_result_node(topology);
    while (on_the_way != NO_NODE && on_the_way > node)
        on_the_way = source_of_look_ups(topology, on_the_way);
    return on_the_way == node;
}

static void wire_stream(struct wiring *wiring, const struct topology *topology, size_t from_node, size_t to,
                        enum wire_traffic traffic, const size_t *first_instance)
{
    const struct instance *receiver = &wiring->instances.items[to];
    const struct node *node = &topology->nodes[receiver->node];
    bool is_side_by_side = receiver->shard.others && !is_in_a_row(topology, receiver);
    uint32_t share = (uint32_t)(to - first_instance[receiver->node]) % node->parallelism;
    for (size_t from = first_instance[from_node]; from < first_instance[from_node + 1]; from++) {
        const struct instance *sender = &wiring->instances.items[from];
        bool is_one_of_several = sender->shard.others && !is_in_a_row(topology, sender);
        if (!emits_stream(topology, sender) ||
            (is_one_of_several && is_side_by_side && sender->shard.index != receiver->shard.index))
            continue;
        array_push(&wiring->wires, {from, to, PART_BIT(node->type->takes),
                                    is_one_of_several && !is_side_by_side ? WIRE_MERGE : WIRE_STREAM, share,
                                    node->parallelism, node->grouping, traffic});
    }
}

static void wire_instance(struct wiring *wiring, const struct topology *topology, size_t to,
                          const size_t *first_instance)
{
    const struct instance *receiver = &wiring->instances.items[to];
    const struct node *node = &topology->nodes[receiver->node];
    unsigned side_parts = node->type->also_takes & ~PART_BIT(node->type->takes);
    enum wire_traffic traffic = sees_look_ups(topology, receiver->node) ? TRAFFIC_ALL : TRAFFIC_NO_LOOK_UPS;
    if (side_parts)
        array_push(&wiring->wires,
                   {0, to, side_parts, WIRE_SIDE, .share_count = 1,
                    .traffic = side_parts & PART_BIT(PART_RECORDS) ? traffic : TRAFFIC_NO_LOOK_UPS});
    if (is_in_a_row(topology, receiver) && receiver->shard.index) {
        array_push(&wiring->wires,
                   {to - 1, to, PART_BIT(PART_RELAY), WIRE_STREAM, .share_count = 1, .traffic = traffic});
        return;
    }
    size_t source = source_of_look_ups(topology, receiver->node);
    if (traffic == TRAFFIC_ALL && source != node->upstream) {
        wire_stream(wiring, topology, source, to, TRAFFIC_LOOK_UPS, first_instance);
        traffic = TRAFFIC_NO_LOOK_UPS;
    }
    wire_stream(wiring, topology, node->upstream, to, traffic, first_instance);
}

static unsigned parts_to_commit(const struct topology *topology, const struct instance *instance)
{
    size_t node = instance->node;
    unsigned parts = topology->nodes[node].type->commits ? PART_BIT(PART_WRITES) | PART_BIT(PART_EVENTS) : 0;
    if (node == topology_result_node(topology) && emits_stream(topology, instance))
        parts |= PART_BIT(PART_MATCHES);
    if (!node && config_feeds(&topology->config, NULL))
        parts |= PART_BIT(PART_RECORDS) | PART_BIT(PART_DELETIONS); /* for the ids in events */
    return parts;
}

/* A look-up's answer is its matches, and the reasons that a scoring bolt gives for them. */
static bool answers_look_ups(const struct topology *topology, size_t node, unsigned parts)
{
    return parts & PART_BIT(PART_MATCHES) ||
           (node && topology->nodes[node].type->traits & BOLT_SCORES && sees_look_ups(topology, node));
}

void wiring_plan(struct wiring *wiring, const struct topology *topology)
{
    *wiring = (struct wiring){0};
    size_t first_instance[TOPOLOGY_MOST_NODES + 1];
    add_instances(wiring, topology, first_instance);
    size_t committer = wiring->instances.count - 1;
    for (size_t to = 1; to < committer; to++)
        wire_instance(wiring, topology, to, first_instance);
    for (size_t from = 0; from < committer; from++) {
        unsigned parts = parts_to_commit(topology, &wiring->instances.items[from]);
        if (parts)
            array_push(&wiring->wires,
                       {from, committer, parts, WIRE_COMMIT, .share_count = 1,
                        .traffic = answers_look_ups(topology, wiring->instances.items[from].node, parts)
                                       ? TRAFFIC_ALL
                                       : TRAFFIC_NO_LOOK_UPS});
    }
}

void wiring_free(struct wiring *wiring)
{
    array_free(&wiring->instances);
    array_free(&wiring->wires);
}

unsigned wiring_parts_from(const struct wiring *wiring, size_t instance, bool is_look_up)
{
    unsigned parts = 0;
    for (size_t i = 0; i < wiring->wires.count; i++)
        if (wiring->wires.items[i].from == instance &&
            wire_carries_batch(&wiring->wires.items[i], is_look_up))
            parts |= wiring->wires.items[i].parts;
    return parts;
}

json_t *wiring_endpoint(const char *folder, size_t wire)
{
    char endpoint[160];
    snprintf(endpoint, sizeof endpoint, "%s://%s/wire%zu", folder ? "ipc" : "inproc", folder ? folder : "",
             wire);
    return json_string_nocheck(endpoint);
}

json_t *wiring_to_json(const struct wiring *wiring, size_t instance, const char *folder)
{
    json_t *ends = json_array();
    for (size_t i = 0; i < wiring->wires.count; i++) {
        const struct wire *wire = &wiring->wires.items[i];
        if (wire->from == instance || wire->to == instance)
            json_array_append_new(ends, json_pack("{so sb si si si si si si sb}", "endpoint",
                                                  wiring_endpoint(folder, i), "sends", wire->from == instance,
                                                  "parts", wire->parts, "role", wire->role, "share",
                                                  wire->share, "share_count", wire->share_count, "grouping",
                                                  wire->grouping, "traffic", wire->traffic, "in_shard",
                                                  wiring->instances.items[instance].shard.others > 0));
    }
    return ends;
}
