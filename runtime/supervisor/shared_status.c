#include "runtime/supervisor/shared_status.h"

#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/clock.h"

struct shared_status *shared_status_new(const struct wiring *wiring)
{
    size_t size = sizeof(struct shared_status) + wiring->instances.count * sizeof(struct meter);
    struct shared_status *shared = memory_shared(size);
    shared->size = size;
    shared->stored_at = clock_seconds();
    shared->trace = trace_new();
    shared->spout_wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    shared->supervisor_wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    shared->slot.file = memfd_create("question", MFD_CLOEXEC);
    return shared;
}

void shared_status_free(struct shared_status *shared)
{
    if (!shared)
        return;
    trace_free(shared->trace);
    close(shared->spout_wakeup_fd);
    close(shared->supervisor_wakeup_fd);
    close(shared->slot.file);
    munmap(shared, shared->size);
}

void wakeup_fd_signal(int wakeup_fd)
{
    eventfd_write(wakeup_fd, 1);
}

void wakeup_fd_clear(int wakeup_fd)
{
    eventfd_read(wakeup_fd, &(eventfd_t){0});
}

static struct meter sum_of_node(const struct shared_status *shared, const struct wiring *wiring, size_t node)
{
    struct meter sum = {0};
    for (size_t i = 0; i < wiring->instances.count; i++) {
        const struct meter *meter = &shared->meters[i];
        if (wiring->instances.items[i].node != node)
            continue;
        sum.tuples_in += meter->tuples_in;
        sum.tuples_out += meter->tuples_out;
        sum.bytes_out += meter->bytes_out;
        sum.true_pairs_out += meter->true_pairs_out;
        sum.busy_seconds += meter->busy_seconds;
        for (size_t counter = 0; counter < BOLT_MOST_COUNTERS; counter++)
            sum.counters[counter] += meter->counters[counter];
    }
    return sum;
}

json_t *shared_status_nodes_to_json(const struct shared_status *shared, const struct wiring *wiring,
                                    const struct topology *topology)
{
    json_t *nodes = json_array();
    for (size_t i = 0; i < topology->node_count; i++) {
        const struct node *node = &topology->nodes[i];
        struct meter sum = sum_of_node(shared, wiring, i);
        json_t *counters = json_object();
        for (size_t counter = 0; counter < BOLT_MOST_COUNTERS && node->type->counters[counter]; counter++)
            json_object_set_new(counters, node->type->counters[counter],
                                json_integer((json_int_t)sum.counters[counter]));
        json_array_append_new(nodes,
                              json_pack("{ss ss si ss? sI sI ss sf so}", "id", node->id, "type",
                                        node->type->name, "parallelism", (int)node->parallelism, "from",
                                        i ? topology->nodes[node->upstream].id : NULL, "tuples_in",
                                        (json_int_t)sum.tuples_in, "tuples_out", (json_int_t)sum.tuples_out,
                                        "emits", bolt_output(node->type)->name, "busy_seconds",
                                        sum.busy_seconds, "counters", counters));
        json_object_set_new(json_array_get(nodes, i), "shards",
                            json_integer(topology_shards_of(topology, i)));
        json_object_set_new(json_array_get(nodes, i), "bytes_out", json_integer((json_int_t)sum.bytes_out));
        if (trace_is_sound(shared->trace) && node->type->emits != PART_COUNT)
            json_object_set_new(json_array_get(nodes, i), "true_pairs_out",
                                json_integer((json_int_t)sum.true_pairs_out));
    }
    return nodes;
}
