/* The topologies built into the binary. */
#pragma once

#include "common/base/error.h"

struct shipped_topology {
    const char *name;
    const char *text;
};

/* The first is the default. Ends with a zeroed entry. */
extern const struct shipped_topology shipped_topologies[];

/* The YAML of the one with this name, or of the default for NULL. NULL if there is none. */
const char *shipped_text(const char *name, struct error *error);
