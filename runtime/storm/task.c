#include "runtime/storm/task.h"

#include <pthread.h>
#include <stdatomic.h>
#include <unistd.h>

#include "common/base/build.h"
#include "common/base/log.h"
#include "report/summary.h"
#include "runtime/control/process_stats.h"
#include "runtime/storm/bridge.h"
#include "runtime/storm/task_report.h"
#include "runtime/topology/catalogue.h"
#include "runtime/worker/role_bolt.h"
#include "runtime/worker/title.h"

#define WAIT_MILLISECONDS 100

struct task {
    struct link link;
    json_t *start; /* the head's order, or NULL while there has been none */
    uint64_t epoch;
    struct transport *transport;
    struct bridge *bridge; /* NULL unless the bolt has started and the wires work */
    struct error failure;  /* this thread's */
    clockid_t bolt_clock;
    struct meter meter;      /* the bolt's thread writes it */
    _Atomic bool has_failed; /* the meter says why */
};

static void *run_bolt(void *untyped)
{
    struct task *task = untyped;
    task->has_failed = role_bolt(json_object_get(task->start, "description"), task->transport, &task->meter,
                                 NULL, &task->meter.failure);
    return NULL;
}

static int start_bolt(struct task *task, struct error *error)
{
    const json_t *description = json_object_get(task->start, "description");
    title_set(text_in(task->start, "name"), text_in(description, "state"));
    log_set_component(text_in(task->start, "name"));
    if (chdir(text_in(task->start, "folder")))
        log_info("this machine has no folder %s, so relative paths will fail",
                 text_in(task->start, "folder"));
    if (!meter_from_json(&task->meter, json_object_get(task->start, "meter")))
        return error_set(error, STATUS_RETRY, "the head's order to start is damaged");
    if (!(task->transport = transport_open(json_object_get(description, "wires"), error)) ||
        !(task->bridge =
              bridge_open(transport_context(task->transport), json_object_get(task->start, "routes"),
                          task->epoch, &task->link, error)))
        return -1;
    pthread_t thread;
    if (pthread_create(&thread, NULL, run_bolt, task))
        return error_set(error, STATUS_FAILED, "cannot start a thread");
    pthread_getcpuclockid(thread, &task->bolt_clock);
    return 0;
}

static void stop_carrying(struct task *task)
{
    bridge_close(task->bridge);
    task->bridge = NULL;
}

/* If the head is of another build, the bolt is not started. The task still reports, and the head makes its
 * error message from the build that the report names. */
static void obey_start(struct task *task, const struct packet *packet)
{
    if (task->start && packet->header.epoch != task->epoch)
        _exit(STATUS_DONE);
    json_t *start = task->start ? NULL : json_loadb(packet->body, packet->size, 0, NULL);
    if (strcmp(text_in(start, "build"), this_build)) {
        json_decref(start);
        return;
    }
    task->start = start;
    task->epoch = packet->header.epoch;
    if (start_bolt(task, &task->failure))
        stop_carrying(task);
}

static const struct bolt_type *type_of(const struct task *task)
{
    const struct bolt_type *const *type = bolt_types;
    while (*type && strcmp((*type)->name, text_in(json_object_get(task->start, "description"), "type")))
        type++;
    return *type;
}

static int report(struct task *task, uint64_t epoch, struct error *error)
{
    bool has_failed = task->has_failed;
    struct task_report report = {.is_running = task->start && epoch == task->epoch, .meter = task->meter};
    struct meter *meter = &report.meter;
    struct process_stats stats = {0};
    struct timespec used = {0};
    snprintf(report.build, sizeof report.build, "%s", this_build);
    gethostname(meter->remote.host, sizeof meter->remote.host - 1);
    process_stats_update(&stats, meter->pid = getpid());
    if (task->bridge)
        clock_gettime(task->bolt_clock, &used);
    meter->remote.ticks = (uint64_t)(used.tv_sec * 1000 + used.tv_nsec / 1000000);
    meter->remote.resident_bytes = stats.resident_bytes;
    if (!has_failed)
        meter->failure = task->failure;
    const struct packet packet = {HEAD_TASK, .header = {PACKET_REPORT, .epoch = epoch}};
    if (link_send_json(&task->link, packet, task_report_to_json(&report), error))
        return -1;
    if (!task->start)
        return 0;
    json_t *metrics = json_pack("{sI}", "memory_bytes", (json_int_t)stats.resident_bytes);
    return link_send_metrics(&task->link, meter_add_metrics(metrics, "", meter, type_of(task)), error);
}

static int step(struct task *task, struct error *error)
{
    bool has_packet = !task->bridge;
    if (task->bridge && bridge_carry(task->bridge, WAIT_MILLISECONDS, &has_packet, &task->failure))
        stop_carrying(task);
    if (!has_packet)
        return 0;
    struct packet packet;
    if (link_receive(&task->link, &packet, error))
        return -1;
    if (packet.header.kind == PACKET_START)
        obey_start(task, &packet);
    if (packet.header.kind == PACKET_START || packet.header.kind == PACKET_CALL)
        return report(task, packet.header.epoch, error);
    if (task->bridge && bridge_take(task->bridge, &packet, &task->failure))
        stop_carrying(task);
    return 0;
}

int task_serve(const char *link_path, struct error *error)
{
    struct task task = {0};
    int result = link_open(&task.link, link_path, error);
    while (!result)
        result = step(&task, error);
    if (task.start) { /* the bolt's thread cannot be stopped */
        log_error("%s", error->message);
        _exit(STATUS_FAILED);
    }
    link_close(&task.link);
    return -1;
}
