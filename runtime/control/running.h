/* The topologies that are running on this machine, found by their scratch folders, and talking to them. */
#pragma once

#include <jansson.h>

#include "common/base/error.h"
#include "common/containers/array.h"

struct running {
    char *folder;
    json_t *status; /* as status.h makes it */
};

typedef ARRAY(struct running) running_list;

/* This user's, oldest first; root also sees those of the packaged service. */
void running_find(running_list *found);
void running_free(running_list *found);

/* Its status now, or NULL if that does not come in time. */
json_t *running_status(const struct running *running, int milliseconds);

/* Sends a request of control.h and waits for its reply. NULL after an error, a refusal included: STATUS_RETRY
 * if the topology ended first. */
json_t *running_ask(const struct running *running, const json_t *request, struct error *error);
