/* From YAML, shaped like Storm's Flux, to a checked topology. */
#pragma once

#include "runtime/topology/graph.h"

/* `source` names the text in errors. Free the topology even after a failure. */
int topology_parse(struct topology *topology, const char *source, const char *text, size_t size,
                   struct error *error);

/* The `source` of the topology that a state remembers. */
#define STORED_TOPOLOGY "the stored topology"
