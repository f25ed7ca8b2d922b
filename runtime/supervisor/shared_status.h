/* The shared status: memory that all of a run's processes share. Each writes its own figures there, and the
 * supervisor reads them for the progress line and the report. It outlasts a restart of the topology. */
#pragma once

#include <stdatomic.h>

#include "runtime/control/question_slot.h"
#include "runtime/topology/wiring.h"
#include "runtime/worker/meter.h"
#include "runtime/worker/tracer.h"

struct shared_status {
    size_t size;
    struct trace *trace;
    _Atomic bool stopping;       /* set by the supervisor: read no more, and drain */
    _Atomic bool paused;         /* the same, but only until it is cleared */
    _Atomic bool is_compacting;  /* set by the spout once all is committed; it waits until that is cleared */
    _Atomic bool cannot_compact; /* a compaction has failed, so this command tries no more */

    _Atomic uint64_t committed;              /* the last batch known to be in Redis */
    _Atomic uint64_t stored;                 /* the last batch that this command wrote to Redis */
    _Atomic uint64_t on_disk;                /* the last batch that would outlast a power cut */
    _Atomic uint64_t settled;                /* with a sidecar: the batch that follows the last input, or 0 */
    _Atomic uint64_t replayed;               /* stored records restored so far */
    _Atomic uint64_t records, pairs;         /* committed by this run */
    _Atomic uint64_t records_sent;           /* by the spout; those beyond `records` are not committed yet */
    _Atomic double stored_at;                /* when `stored` last rose, or else when the command started */
    _Atomic bool is_delivering;              /* the committer is waiting for the sinks */
    _Atomic uint64_t input_bytes;            /* read so far */
    _Atomic uint64_t lag_bytes, lag_entries; /* not read yet */
    _Atomic uint64_t rejected_rows, kept_out_rows; /* in all the state's runs */
    _Atomic uint64_t input_rows, input_rejects;    /* set when the spout ends */
    _Atomic uint64_t delivered[CONFIG_MOST_SINKS]; /* each sink's position, ahead of the committed one */
    int spout_wakeup_fd,
        supervisor_wakeup_fd; /* each is readable when the shared status has news for that process */
    struct question_slot slot;
    struct meter gateway;  /* under Storm: see `stand_in` in run.h */
    struct meter meters[]; /* one for each instance */
};

struct shared_status *shared_status_new(const struct wiring *wiring);
void shared_status_free(struct shared_status *shared);

void wakeup_fd_signal(int wakeup_fd);
/* Clears a wakeup fd. Call it before looking at the shared status, so that no news is missed. */
void wakeup_fd_clear(int wakeup_fd);

/* For the report: each node's figures, summed over its instances. */
json_t *shared_status_nodes_to_json(const struct shared_status *shared, const struct wiring *wiring,
                                    const struct topology *topology);
