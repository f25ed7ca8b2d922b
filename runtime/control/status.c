#include "runtime/control/status.h"

#include <unistd.h>

#include "common/base/clock.h"
#include "runtime/control/process_stats.h"

static bool awaits_storm(const struct run *run)
{
    bool awaits = run->stand_in && !run->shared->gateway.pid;
    for (size_t i = 0; i < run->wiring.instances.count; i++)
        awaits |= run->shared->meters[i].remote.is_remote && !run->shared->meters[i].is_open;
    return awaits;
}

const char *status_word(const struct run *run)
{
    if (run->is_recovering)
        return "recovering";
    if (*run->stall)
        return "stalled";
    if (run->shared->stopping)
        return "draining";
    if (run->shared->is_compacting)
        return "compacting";
    if (awaits_storm(run))
        return "starting";
    if (run->shared->replayed < state_built_records(&run->state))
        return "restoring";
    return run->shared->paused ? "inactive" : "active";
}

char *status_home(const char *folder, const struct redis_address *address)
{
    if (folder || !address)
        return folder && (folder = realpath(folder, NULL)) ? (char *)folder : memory_format("%s", "");
    char *socket = *address->socket_path ? realpath(address->socket_path, NULL) : NULL;
    char *home = memory_format("%s, database %d", socket ? socket : address->shown, address->database);
    free(socket);
    return home;
}

static json_t *process_to_json(const char *name, const struct meter *meter)
{
    struct process_stats stats = {0};
    process_stats_update_from(&stats, meter);
    char host[sizeof meter->remote.host];
    return json_pack("{ss ss* si sI sI sI sf sI sI}", "name", name, "host",
                     meter->remote.has_started ? text_printable(meter->remote.host, host, sizeof host) : NULL,
                     "pid", meter->pid, "tuples_in", (json_int_t)meter->tuples_in, "tuples_out",
                     (json_int_t)meter->tuples_out, "batches", (json_int_t)meter->batches, "busy_seconds",
                     meter->busy_seconds, "restarts", (json_int_t)meter->deaths, "memory_bytes",
                     (json_int_t)stats.resident_bytes);
}

bool status_is_healthy(const struct run *run)
{
    return !run->is_recovering && !*run->stall;
}

static void add_health(json_t *status, const struct run *run)
{
    const struct shared_status *shared = run->shared;
    uint64_t committed = shared->records; /* first, so that it is not ahead of the records sent */
    char stall[sizeof run->stall];
    json_object_update_new(status, json_pack("{sb ss sf sI sf}", "healthy", status_is_healthy(run), "stall",
                                             text_printable(run->stall, stall, sizeof stall),
                                             "stall_after_seconds", run->topology->config.stall_after,
                                             "lag_records", (json_int_t)(shared->records_sent - committed),
                                             "commit_age_seconds", clock_seconds() - shared->stored_at));
}

json_t *status_to_json(const struct run *run)
{
    const struct config *config = &run->topology->config;
    json_t *processes = json_array();
    for (size_t i = 0; i < run->wiring.instances.count; i++)
        json_array_append_new(processes,
                              process_to_json(run->wiring.instances.items[i].name, &run->shared->meters[i]));
    if (run->backend.is_private)
        json_array_append_new(processes,
                              process_to_json("redis", &(struct meter){.pid = run->backend.server.pid,
                                                                       .deaths = run->backend.deaths}));

    char *home = status_home(run->backend.folder, config->redis ? &run->backend.address : NULL);
    struct buffer shown = {0};
    text_append_repaired(&shown, home, strlen(home));
    json_t *status =
        json_pack("{ss si ss ss sf sI sI sI sI so}", "name", run->topology->name, "pid", getpid(), "status",
                  status_word(run), "state", buffer_text(&shown), "uptime_seconds",
                  clock_seconds() - run->started_at, "records", (json_int_t)run->shared->records, "pairs",
                  (json_int_t)run->shared->pairs, "committed_batch", (json_int_t)run->shared->committed,
                  "restarts", (json_int_t)run->restarts, "processes", processes);
    json_object_set_new(status, "compactions", json_integer((json_int_t)run->compactions));
    uint64_t settled = run->shared->settled;
    json_object_set_new(status, "settled", json_boolean(settled && run->shared->committed >= settled));
    add_health(status, run);
    json_object_set_new(status, "source_lag_bytes", json_integer((json_int_t)run->shared->lag_bytes));
    json_object_set_new(status, "source_lag_entries", json_integer((json_int_t)run->shared->lag_entries));
    json_object_set_new(status, "rejected_rows", json_integer((json_int_t)run->shared->rejected_rows));
    json_object_set_new(status, "kept_out_rows", json_integer((json_int_t)run->shared->kept_out_rows));
    buffer_free(&shown);
    free(home);
    return status;
}
