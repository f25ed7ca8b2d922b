#include "runtime/topology/graph.h"

#include "runtime/topology/catalogue.h"
#include "runtime/topology/yaml_tree.h"

#define LONGEST_NAME 60

const struct node *topology_find(const struct topology *topology, const char *type_name)
{
    for (size_t i = 0; i < topology->node_count; i++)
        if (!strcmp(topology->nodes[i].type->name, type_name))
            return &topology->nodes[i];
    return NULL;
}

bool topology_has(const struct topology *topology, enum bolt_trait trait)
{
    unsigned traits = 0;
    for (size_t i = 0; i < topology->node_count; i++)
        traits |= topology->nodes[i].type->traits;
    return traits & trait;
}

int graph_set_name(char **name, const char *text, struct error *error)
{
    free(*name);
    *name = memory_format("%s", text);
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (length && length <= LONGEST_NAME && !text[length])
        return 0;
    return error_set(error, STATUS_USAGE,
                     "\"%s\" cannot be a name; use 1 to %d letters, digits, dots, dashes and underscores",
                     text, LONGEST_NAME);
}

int graph_set_parallelism(struct node *node, const char *text, struct error *error)
{
    static const struct option option = {"parallelism", OPTION_INTEGER, .least = 1,
                                         .most = TOPOLOGY_MOST_PARALLELISM};
    uint64_t parallelism;
    if (option_parse(&option, &parallelism, text, error))
        return -1;
    if (parallelism > 1 && !node->type->stateless)
        return error_set(error, STATUS_USAGE,
                         "\"%s\" is stateful and must see every record; leave it at 1, and raise it on a "
                         "filter, or set shards",
                         node->id);
    node->parallelism = (uint32_t)parallelism;
    return 0;
}

/* Candidate pairs that leave the filters are verified on their way out, so they can stand for matches. */
static bool can_feed(const struct bolt_type *from, const struct bolt_type *to)
{
    return bolt_output(from) == bolt_input(to) || (from->emits == PART_TERMS && to->takes == PART_RECORDS) ||
           (from->emits == PART_PAIRS && to->takes == PART_MATCHES);
}

static const char *type_that_feeds(const struct bolt_type *to)
{
    for (size_t i = 0; bolt_types[i]; i++)
        if (bolt_output(bolt_types[i]) == bolt_input(to) && bolt_input(bolt_types[i]) != bolt_input(to))
            return bolt_types[i]->name;
    return "the spout";
}

static int check_stream(const struct topology *topology, const struct node *node, struct error *error)
{
    if (node->upstream == NO_NODE)
        return error_at(error, topology->source, node->line,
                        "no stream goes to bolt \"%s\"; add one from %s, or remove the bolt", node->id,
                        type_that_feeds(node->type));
    const struct node *from = &topology->nodes[node->upstream];
    if (!can_feed(from->type, node->type))
        return error_at(error, topology->source, node->stream_line,
                        "\"%s\" emits %s, but \"%s\" takes %s; feed it from %s", from->id,
                        bolt_output(from->type)->name, node->id, bolt_input(node->type)->name,
                        type_that_feeds(node->type));
    return 0;
}

static bool has_downstream(const struct topology *topology, size_t node)
{
    for (size_t i = 1; i < topology->node_count; i++)
        if (topology->nodes[i].upstream == node)
            return true;
    return false;
}

static bool ends_in_pairs(const struct topology *topology, size_t node)
{
    enum part emits = topology->nodes[node].type->emits;
    return (emits == PART_PAIRS || emits == PART_MATCHES) && !has_downstream(topology, node);
}

size_t topology_result_node(const struct topology *topology)
{
    for (size_t i = 1; i < topology->node_count; i++)
        if (ends_in_pairs(topology, i))
            return i;
    return NO_NODE;
}

static int check_role(const struct topology *topology, size_t index, struct error *error)
{
    const struct node *node = &topology->nodes[index], *first = topology_find(topology, node->type->name);
    if (!node->type->stateless && first != node)
        return error_at(error, topology->source, node->line,
                        "\"%s\" is a second %s bolt, and its state would clash with that of \"%s\"; keep one",
                        node->id, node->type->name, first->id);
    size_t result = topology_result_node(topology);
    if (ends_in_pairs(topology, index) && result != index)
        return error_at(error, topology->source, node->line,
                        "both \"%s\" and \"%s\" end in pairs, which would each be reported twice; put one "
                        "after the other",
                        topology->nodes[result].id, node->id);
    if (node->type->emits != PART_COUNT && !ends_in_pairs(topology, index) &&
        !has_downstream(topology, index))
        return error_at(error, topology->source, node->line,
                        "\"%s\" emits %s, but no stream takes them; add the bolt that follows it", node->id,
                        bolt_output(node->type)->name);
    return 0;
}

static enum bolt_sharding sharding_of(const struct topology *topology, size_t node)
{
    const struct bolt_type *type = topology->nodes[node].type;
    return type->stateless && sharding_of(topology, topology->nodes[node].upstream) == SHARDING_SIDE_BY_SIDE
               ? SHARDING_SIDE_BY_SIDE
               : type->sharding;
}

uint32_t topology_shards_of(const struct topology *topology, size_t node)
{
    return sharding_of(topology, node) ? (uint32_t)topology->config.shards : 1;
}

int graph_check_shards(const struct topology *topology, struct error *error)
{
    if (topology->config.shards == 1)
        return 0;
    bool divides = false;
    for (size_t i = 1; i < topology->node_count; i++) {
        const struct node *node = &topology->nodes[i];
        divides |= sharding_of(topology, i);
        if (!sharding_of(topology, i) && node->type->emits != PART_COUNT && node->type->takes != PART_MATCHES)
            return error_at(
                error, topology->source, node->line,
                "a %s bolt cannot be divided among shards; leave shards at 1, or use the topology "
                "jaccard or dedup",
                node->type->name);
    }
    return divides ? 0
                   : error_set(error, STATUS_USAGE,
                               "topology \"%s\" has no bolt that shards can divide; leave shards at 1",
                               topology->name);
}

/* Depth first, so that a chain reads in order. Returns the next free place. */
static size_t place_subtree(const struct topology *topology, size_t node, size_t place, size_t *places)
{
    places[node] = place++;
    for (size_t i = 1; i < topology->node_count; i++)
        if (topology->nodes[i].upstream == node)
            place = place_subtree(topology, i, place, places);
    return place;
}

int graph_check_and_order(struct topology *topology, struct error *error)
{
    for (size_t i = 1; i < topology->node_count; i++)
        if (check_stream(topology, &topology->nodes[i], error))
            return -1;
    for (size_t i = 0; i < topology->node_count; i++)
        if (check_role(topology, i, error))
            return -1;

    size_t places[TOPOLOGY_MOST_NODES] = {0};
    place_subtree(topology, 0, 0, places);
    const struct topology unordered = *topology;
    for (size_t i = 1; i < topology->node_count; i++) {
        topology->nodes[places[i]] = unordered.nodes[i];
        topology->nodes[places[i]].upstream = places[unordered.nodes[i].upstream];
    }
    return graph_check_shards(topology, error);
}
