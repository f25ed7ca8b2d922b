#include "runtime/topology/wiring.h"

static void add_instances(struct wiring *wiring, const struct topology *topology, size_t *first_instance)
{
    for (size_t i = 0; i < topology->node_count; i++) {
        const struct node *node = &topology->nodes[i];
        first_instance[i] = wiring->instances.count;
        for (uint32_t copy = 1; copy <= node->parallelism; copy++) {
            struct instance *instance = array_extend(&wiring->instances, 1);
            instance->node = i;
            snprintf(instance->name, sizeof instance->name, node->parallelism > 1 ? "%s/%u" : "%s", node->id,
                     copy);
        }
    }
    array_push(&wiring->instances, {COMMITTER_NODE, "committer"});
}

static void wire_bolt(struct wiring *wiring, const struct topology *topology, size_t index,
                      const size_t *first_instance)
{
    const struct node *node = &topology->nodes[index];
    unsigned side_parts = node->type->also_takes & ~PART_BIT(node->type->takes);
    for (uint32_t share = 0; share < node->parallelism; share++) {
        size_t to = first_instance[index] + share;
        if (side_parts)
            array_push(&wiring->wires, {0, to, side_parts, WIRE_SIDE, .share_count = 1});
        for (uint32_t copy = 0; copy < topology->nodes[node->upstream].parallelism; copy++)
            array_push(&wiring->wires,
                       {first_instance[node->upstream] + copy, to, PART_BIT(node->type->takes), WIRE_STREAM,
                        share, node->parallelism, node->grouping});
    }
}

static unsigned parts_to_commit(const struct topology *topology, size_t node)
{
    unsigned parts = topology->nodes[node].type->commits ? PART_BIT(PART_WRITES) | PART_BIT(PART_EVENTS) : 0;
    if (node == topology_result_node(topology))
        parts |= PART_BIT(PART_MATCHES);
    if (!node && config_feeds(&topology->config, NULL))
        parts |= PART_BIT(PART_RECORDS) | PART_BIT(PART_DELETIONS); /* for the ids in events */
    return parts;
}

void wiring_plan(struct wiring *wiring, const struct topology *topology)
{
    *wiring = (struct wiring){0};
    size_t first_instance[TOPOLOGY_MOST_NODES];
    add_instances(wiring, topology, first_instance);
    for (size_t node = 1; node < topology->node_count; node++)
        wire_bolt(wiring, topology, node, first_instance);
    size_t committer = wiring->instances.count - 1;
    for (size_t from = 0; from < committer; from++) {
        unsigned parts = parts_to_commit(topology, wiring->instances.items[from].node);
        if (parts)
            array_push(&wiring->wires, {from, committer, parts, WIRE_COMMIT, .share_count = 1});
    }
}

void wiring_free(struct wiring *wiring)
{
    array_free(&wiring->instances);
    array_free(&wiring->wires);
}

unsigned wiring_parts_from(const struct wiring *wiring, size_t instance)
{
    unsigned parts = 0;
    for (size_t i = 0; i < wiring->wires.count; i++)
        if (wiring->wires.items[i].from == instance)
            parts |= wiring->wires.items[i].parts;
    return parts;
}

json_t *wiring_to_json(const struct wiring *wiring, size_t instance, const char *folder)
{
    json_t *ends = json_array();
    for (size_t i = 0; i < wiring->wires.count; i++) {
        const struct wire *wire = &wiring->wires.items[i];
        char endpoint[160];
        snprintf(endpoint, sizeof endpoint, "ipc://%s/wire%zu", folder, i);
        if (wire->from == instance || wire->to == instance)
            json_array_append_new(
                ends, json_pack("{so sb si si si si si}", "endpoint", json_string_nocheck(endpoint), "sends",
                                wire->from == instance, "parts", wire->parts, "role", wire->role, "share",
                                wire->share, "share_count", wire->share_count, "grouping", wire->grouping));
    }
    return ends;
}
