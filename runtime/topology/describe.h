/* A topology as a drawing, as JSON, and as its differences from another. */
#pragma once

#include <jansson.h>

#include "runtime/topology/graph.h"

/* Draws the graph and lists each node's settings. */
void topology_print(const struct topology *topology, FILE *out);

/* In the shape of the YAML, for storing with a state; but without local or secret options. */
json_t *topology_to_json(const struct topology *topology);

/* Fails if `wanted` would give other results than `stored`, and says where they differ. */
int topology_check_same_results(const struct topology *wanted, const struct topology *stored,
                                struct error *error);
