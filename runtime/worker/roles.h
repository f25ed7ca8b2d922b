/* The spout's process and the committer's. Unlike the bolts, they always run beside the supervisor. */
#pragma once

#include "runtime/supervisor/run.h"
#include "runtime/worker/transport.h"

struct child {
    const struct run *run; /* the supervisor's, as it was at the fork */
    size_t instance;
    struct meter *meter;
    struct transport *transport;
};

int role_spout(const struct child *child, struct error *error);
int role_committer(const struct child *child, struct error *error);

/* A connection of the child's own. */
static inline struct store *child_connect(const struct child *child, struct error *error)
{
    return store_open(&child->run->backend.address, child->run->topology->name, error);
}
