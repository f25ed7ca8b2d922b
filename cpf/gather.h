/* Gathers the CPFs of a list into an exact set, and accounts for those that cannot go in. */
#pragma once

#include "cpf/list.h"

/* Starts zeroed, apart from `set`. */
struct gathering {
    struct cpf_set set;
    uint64_t taken, left_out;
    struct cpf_layer *layer; /* of the CPFs that are waiting */
    size_t waiting_count;
    uint32_t waiting[1024];
};

/* Whether the entry goes in: it is valid, and has a dose if the set needs one. */
bool gather_takes(const struct gathering *gathering, const struct list_entry *entry);

/* A list_visitor's `entry`, with the gathering for its context. Warns of the first few that it leaves out. */
int gather_entry(void *context, const struct list_entry *entry, struct error *error);

/* Completes the set. Fails if there were entries and none could go in. */
int gather_finish(struct gathering *gathering, struct error *error);
