/* The topologies built into the binary. */
#pragma once

struct shipped_topology {
    const char *name;
    const char *text;
};

/* The first is the default. Ends with a zeroed entry. */
extern const struct shipped_topology shipped_topologies[];
