/* Reads a bolt's settings from a topology in the shape of the YAML, as a state stores it. This is how one
 * bolt learns of another's settings. */
#pragma once

#include <jansson.h>
#include <stdbool.h>

/* Whether any bolt has this option set to true. */
bool topology_json_has_switch(const json_t *topology, const char *option);

/* The mapping of the first bolt that has this option, or NULL. It lives as long as the topology. */
json_t *topology_json_map(const json_t *topology, const char *option);
