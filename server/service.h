/* What the server's threads share.
 *
 * A request that reads the state does so on a lane: a connection to Redis, with what has been worked out
 * from it so far, for one request at a time. There are several, so that a report does not hold up a search.
 */
#pragma once

#include <pthread.h>

#include "runtime/control/running.h"
#include "runtime/supervisor/run.h"

enum lane_kind {
    LANE_STATUS,
    LANE_BROWSE,
    LANE_ANALYSIS,
    LANE_MODEL,
    LANE_TRIAL,
    LANE_COUNT,
    NO_LANE = LANE_COUNT
};

struct lane {
    pthread_mutex_t mutex;
    struct store *store;
    struct state state;
    uint64_t changes; /* the question slot's, just before the state was read */
    bool is_settled;  /* the inputs had ended by then, and all of them is in the state */
    /* The handlers' own. It is dropped with the connection, as after a compaction. */
    void *memory;
    void (*forget)(void *memory);
};

struct service {
    const struct run *run; /* as it was when this process was forked */
    struct running supervisor;
    struct lane lanes[LANE_COUNT];
    /* Held from the check of a change's conditions until it is made. Take it before any lane. */
    pthread_mutex_t changing;
    json_t *last_change, *last_outcome; /* of /api/apply; `changing` guards them */
    /* Held for a dry run, which needs as much memory as the topology, and by /api/apply. Take it first of
     * all. */
    pthread_mutex_t dry_running;
};

/* It lasts as long as the process. */
void service_open(struct service *service, const struct run *run);

/* The caller holds the lane's mutex for all of these. */

/* Connects if need be, and brings `state` up to date. */
int lane_refresh(struct lane *lane, const struct service *service, struct error *error);
void lane_reset(struct lane *lane);
/* The lane's memory, which starts as `size` zeroed bytes. `forget` frees what those point to. */
void *lane_memory(struct lane *lane, size_t size, void (*forget)(void *memory));
/* A digest of the stored model, or 0 if there is none. */
int lane_model_digest(struct lane *lane, uint64_t *digest, struct error *error);

/* When something was worked out from the whole state. Zeroed, it never was. */
struct stamp {
    bool is_set, is_settled;
    uint64_t batch, changes;
    double good_until;
};

/* A change that someone has asked for shows at once, and so does the end of the inputs. While an input flows
 * the state changes all the time, so other changes wait until the result has served for some multiple of the
 * time that it took. */
bool stamp_is_stale(const struct stamp *stamp, const struct lane *lane);
struct stamp stamp_make(const struct lane *lane, double began);
