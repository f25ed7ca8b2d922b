/* A topology: the graph that decides what runs. It is a tree, with the spout at its root. */
#pragma once

#include <jansson.h>

#include "common/bolt.h"
#include "runtime/topology/config.h"

#define TOPOLOGY_MOST_NODES 32
#define TOPOLOGY_MOST_PARALLELISM 16
#define NO_NODE SIZE_MAX

/* How a stream's pairs are shared among the instances of the bolt that it goes to. */
enum grouping {
    GROUPING_SHUFFLE,    /* in turn */
    GROUPING_BY_LATER,   /* a fields grouping: the pairs of one later record stay together */
    GROUPING_BY_EARLIER, /* the same for the earlier record */
    GROUPING_BY_BOTH,
};

struct node {
    char *id;
    const struct bolt_type *type;
    void *settings;
    uint32_t parallelism;
    size_t upstream; /* the node that its stream comes from, or NO_NODE */
    enum grouping grouping;
    size_t line, stream_line;
};

struct topology {
    char *source; /* the file, or the name of a shipped topology */
    char *name;
    struct config config;
    struct node nodes[TOPOLOGY_MOST_NODES]; /* the spout first; a node comes after its upstream */
    size_t node_count;
};

/* `name_or_path` is a shipped topology's name or a file; NULL is the default. The result has been checked.
 * Free the topology even after a failure. */
int topology_load(struct topology *topology, const char *name_or_path, struct error *error);
int topology_parse(struct topology *topology, const char *source, const char *text, size_t size,
                   struct error *error);
void topology_free(struct topology *topology);

/* Overrides one setting. `key` is "name", a key of `config`, NODE.OPTION where NODE is an id or a type, or
 * an option that only one node has. */
int topology_set(struct topology *topology, const char *key, const char *value, struct error *error);

/* The first node of this type, or NULL. */
const struct node *topology_find(const struct topology *topology, const char *type_name);

/* The node whose matches are the run's pairs, or NO_NODE. */
size_t topology_result_node(const struct topology *topology);

/* In the shape of the YAML, for storing with a state; but without local or secret options. */
json_t *topology_to_json(const struct topology *topology);
int topology_from_json(struct topology *topology, const json_t *json, struct error *error);

/* Fails if `wanted` would give other results than `stored`, and says where they differ. */
int topology_check_same_results(const struct topology *wanted, const struct topology *stored,
                                struct error *error);

/* Draws the graph and lists each node's settings. */
void topology_print(const struct topology *topology, FILE *out);
