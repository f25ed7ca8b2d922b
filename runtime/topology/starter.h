/* A topology for a user to start from: a shipped one, with its spout rewritten for one file. Comments list
 * the file's columns with their roles, and every option of the spout. No value from the file goes in. */
#pragma once

#include "matching/profile/overrides.h"
#include "runtime/topology/topology.h"

/* Appends the YAML. `topology` is a shipped one, with the user's settings; its spout gains the input at
 * `path`, which may be "-", and the id column that is found there. `overrides` are those of its score bolt,
 * which then gets the entity and the roles; NULL if it has none. */
int starter_compose(struct topology *topology, const struct overrides *overrides, const char *path,
                    struct buffer *out, struct error *error);
