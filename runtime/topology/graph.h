/* The rules of a topology's graph, for the loader and for overrides. */
#pragma once

#include "runtime/topology/topology.h"

/* Checks the streams and puts each node after its upstream. */
int graph_check_and_order(struct topology *topology, struct error *error);

/* These errors leave naming the place to the caller. */
int graph_set_parallelism(struct node *node, const char *text, struct error *error);
int graph_check_name(const char *name, struct error *error);

/* What a person calls the tuples of a part: "candidate pairs". */
const char *graph_tuple_name(enum part part);
