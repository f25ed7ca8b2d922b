/* Finding the topologies that are running, and talking to them. Those on this machine are found by their
 * scratch folders, and those on a cluster through their Redis. */
#pragma once

#include <jansson.h>

#include "common/base/error.h"
#include "common/containers/array.h"
#include "redis/store.h"

struct running {
    char *folder;
    json_t *status;      /* as status.h makes it */
    struct store *store; /* in place of a folder, for one on a cluster */
};

typedef ARRAY(struct running) running_list;

/* This user's, oldest first; root also sees those of the packaged service. */
void running_find(running_list *found);
/* Adds those on a cluster that keep their state in this Redis. `name` is NULL for all. */
int running_find_through(const struct redis_address *address, const char *name, running_list *found,
                         struct error *error);
void running_free(running_list *found);

/* Its status now, or NULL if that does not come in time. */
json_t *running_status(const struct running *running, int milliseconds);

/* Sends a request of control.h and waits for its reply. NULL after an error, a refusal included: STATUS_RETRY
 * if the topology ended first. */
json_t *running_ask(const struct running *running, const json_t *request, struct error *error);
/* The same for a reply that is only passed on: it fills an empty buffer with its text. */
int running_ask_for_text(const struct running *running, const json_t *request, struct buffer *reply,
                         struct error *error);
