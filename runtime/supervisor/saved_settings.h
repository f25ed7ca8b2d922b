/* A state remembers its settings. A run that names no topology takes the one that the state last ran with,
 * and applies its own flags to that. */
#pragma once

#include "runtime/supervisor/backend.h"
#include "runtime/topology/topology.h"

/* Fills in a zeroed topology, or leaves it so if the state has no settings to keep. Free it even after a
 * failure.
 */
int saved_settings_load(struct backend *backend, const struct topology *given,
                        struct topology *saved_topology, struct error *error);
