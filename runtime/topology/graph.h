/* A topology: the graph that decides what runs, and its rules. It is a tree, with the spout at its root. */
#pragma once

#include <stdio.h>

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
    bool is_default;            /* the user chose none, so a stored state's own takes its place */
    bool is_stored;             /* it is the one that a state remembers */
    struct text_list overrides; /* the command's KEY=VALUE settings */
    struct config config;
    struct node nodes[TOPOLOGY_MOST_NODES]; /* the spout first; a node comes after its upstream */
    size_t node_count;
};

/* The first node of this type, or NULL. */
const struct node *topology_find(const struct topology *topology, const char *type_name);

/* The node whose matches are the run's pairs, or NO_NODE. */
size_t topology_result_node(const struct topology *topology);

/* Whether any of its bolts has the trait. */
bool topology_has(const struct topology *topology, enum bolt_trait trait);

/* Over how many shards the node runs. */
uint32_t topology_shards_of(const struct topology *topology, size_t node);

/* Refuses several shards where the bolts cannot divide the records. */
int graph_check_shards(const struct topology *topology, struct error *error);

/* Checks the streams and puts each node after its upstream. */
int graph_check_and_order(struct topology *topology, struct error *error);

/* These errors leave naming the place to the caller. */
int graph_set_parallelism(struct node *node, const char *text, struct error *error);
int graph_set_name(char **name, const char *text, struct error *error);
