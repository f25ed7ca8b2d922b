/* Loading a topology, and changing its settings. */
#pragma once

#include "runtime/topology/describe.h"
#include "runtime/topology/parse.h"

/* `name_or_path` is a shipped topology's name or a file; NULL is the default. The result has been checked.
 * Free the topology even after a failure. */
int topology_load(struct topology *topology, const char *name_or_path, struct error *error);
void topology_free(struct topology *topology);

/* Appends the YAML of a shipped topology or a file. */
int topology_read(const char *name_or_path, struct buffer *text, struct error *error);

/* Overrides one setting. `key` is "name", a key of `config`, NODE.OPTION where NODE is an id or a type, or
 * an option that only one node has. */
int topology_set(struct topology *topology, const char *key, const char *value, struct error *error);

/* --threshold sets this key, which stands for whichever threshold decides the topology's pairs. */
#define DECIDING_THRESHOLD "--threshold"

/* Applies each KEY=VALUE, and keeps them in `overrides`. option.h says what a repeated key does. One that
 * names what a source reads, as spout.topic does, gives a file spout that source's type. */
int topology_override(struct topology *topology, const struct text_list *sets, struct error *error);

/* Reads what topology_to_json made. */
int topology_from_json(struct topology *topology, const json_t *json, struct error *error);
