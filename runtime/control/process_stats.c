#include "runtime/control/process_stats.h"

#include <stdlib.h>
#include <unistd.h>

#include "common/base/file.h"

/* The numbers of the fields of /proc/PID/stat, as proc(5) has them. */
enum {
    FIELD_STATE = 3,
    FIELD_USER_TICKS = 14,
    FIELD_SYSTEM_TICKS = 15,
    FIELD_RESIDENT_PAGES = 24,
};

void process_stats_update(struct process_stats *stats, pid_t pid)
{
    char path[32];
    snprintf(path, sizeof path, "/proc/%d/stat", pid);
    struct buffer text = {0};
    file_read(path, 4096, &text, &(struct error){0});
    /* The field before the state is the process's name, in brackets, and may hold anything. */
    char *at = strrchr(buffer_text(&text), ')');
    int state = at && at[1] ? at[2] : 0;
    uint64_t fields[FIELD_RESIDENT_PAGES + 1] = {0};
    at = state ? at + strlen(") S") : NULL;
    for (int field = FIELD_STATE + 1; at && field <= FIELD_RESIDENT_PAGES; field++)
        fields[field] = strtoull(at, &at, 10);
    uint64_t ticks = fields[FIELD_USER_TICKS] + fields[FIELD_SYSTEM_TICKS];
    *stats = (struct process_stats){ticks,
                                    fields[FIELD_RESIDENT_PAGES] * (uint64_t)sysconf(_SC_PAGESIZE),
                                    (double)ticks / (double)sysconf(_SC_CLK_TCK),
                                    .is_working = state == 'R' || ticks > stats->ticks,
                                    .is_stopped = state == 'T',
                                    .is_traced = state == 't',
                                    .awaits_disk = state == 'D'};
    buffer_free(&text);
}

void process_stats_update_from(struct process_stats *stats, const struct meter *meter)
{
    const struct remote *remote = &meter->remote;
    if (remote->is_remote)
        *stats = (struct process_stats){remote->ticks, remote->resident_bytes, (double)remote->ticks / 1000,
                                        .is_working = remote->ticks > stats->ticks,
                                        .awaits_storm = !remote->has_started};
    else
        process_stats_update(stats, meter->pid);
}
