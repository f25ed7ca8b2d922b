#include "runtime/storm/gateway.h"

#include <poll.h>

#include "common/base/build.h"
#include "common/base/clock.h"
#include "runtime/storm/bridge.h"
#include "runtime/storm/task_report.h"
#include "runtime/worker/description.h"
#include "runtime/worker/transport.h"

#define CALL_MILLISECONDS 200

struct gateway {
    const struct gateway_settings *settings;
    const struct run *run;
    size_t committer; /* the bolts' instances lie between the spout's and this */
    struct link link;
    struct bridge *bridge;
    /* By task: the calls that were sent since its last report. Silence is measured in calls and not by the
     * clock, so that a pause of the gateway itself is not held against the tasks. */
    uint64_t *unanswered;
};

static json_t *order_to_start(const struct gateway *gateway, size_t task)
{
    const struct run *run = gateway->run;
    json_t *description = description_write(run->topology, &run->wiring, task, &run->state,
                                            &run->backend.address, backend_is_temporary(&run->backend));
    json_object_set_new(description, "wires", wiring_to_json(&run->wiring, task, NULL));
    return json_pack("{ss ss ss so so so}", "build", this_build, "name",
                     run->wiring.instances.items[task].name, "folder", gateway->settings->folder,
                     "description", description, "routes", bridge_routes(&run->wiring, task, NULL), "meter",
                     meter_to_json(&run->shared->meters[task]));
}

static int lose(const struct gateway *gateway, size_t task, const char *how, struct error *error)
{
    struct meter *meter = &gateway->run->shared->meters[task];
    meter->deaths++;
    return error_set(error, STATUS_RETRY, "the %s task on %s %s",
                     gateway->run->wiring.instances.items[task].name, meter->remote.host, how);
}

static int call(struct gateway *gateway, size_t task, struct error *error)
{
    const struct run *run = gateway->run;
    struct packet packet = {(uint32_t)task, .header = {PACKET_START, .epoch = run->epoch}};
    if (!run->shared->meters[task].remote.has_started)
        return link_send_json(&gateway->link, packet, order_to_start(gateway, task), error);
    if ((double)gateway->unanswered[task]++ * CALL_MILLISECONDS > 1000 * run->topology->config.stall_after)
        return lose(gateway, task, "does not answer", error);
    packet.header.kind = PACKET_CALL;
    return link_send(&gateway->link, &packet, error);
}

static int call_all(struct gateway *gateway, struct error *error)
{
    const struct shared_status *shared = gateway->run->shared;
    for (size_t task = 1; task < gateway->committer; task++)
        if (call(gateway, task, error))
            return -1;
    json_t *metrics = json_pack("{sI sI sI}", "records", (json_int_t)shared->records, "pairs",
                                (json_int_t)shared->pairs, "restarts", (json_int_t)gateway->run->restarts);
    meter_add_metrics(metrics, "spout_", &shared->meters[0], NULL);
    meter_add_metrics(metrics, "committer_", &shared->meters[gateway->committer], NULL);
    return link_send_metrics(&gateway->link, metrics, error);
}

static int take_report(struct gateway *gateway, const struct packet *packet, struct error *error)
{
    size_t task = packet->peer;
    struct task_report report;
    json_t *json = json_loadb(packet->body, packet->size, 0, NULL);
    bool is_sound = task_report_from_json(&report, json);
    json_decref(json);
    if (task == HEAD_TASK || task >= gateway->committer || !*report.build)
        return error_set(error, STATUS_RETRY, "a report from task %zu is damaged", task);
    const char *name = gateway->run->wiring.instances.items[task].name, *host = report.meter.remote.host;
    if (strcmp(report.build, this_build))
        return error_set(error, STATUS_USAGE,
                         "the %s task on %s is doppel %s, but the head is %s; install the same version on "
                         "every machine",
                         name, host, report.build, this_build);
    if (!is_sound)
        return error_set(error, STATUS_RETRY, "a report from %s is damaged", name);

    struct meter *meter = &gateway->run->shared->meters[task];
    if (!report.is_running)
        return meter->remote.has_started ? lose(gateway, task, "died", error) : 0;
    if (report.meter.failure.status) {
        *error = report.meter.failure;
        return error_wrap(error, "the %s task on %s", name, host);
    }
    report.meter.deaths = meter->deaths;
    report.meter.remote.is_remote = report.meter.remote.has_started = true;
    *meter = report.meter;
    gateway->unanswered[task] = 0;
    return 0;
}

static int take_packet(struct gateway *gateway, struct error *error)
{
    struct packet packet;
    if (link_receive(&gateway->link, &packet, error))
        return -1;
    if (packet.header.kind == PACKET_REPORT && packet.header.epoch == gateway->run->epoch)
        return take_report(gateway, &packet, error);
    return bridge_take(gateway->bridge, &packet, error);
}

static int carry_until(struct gateway *gateway, int release, struct error *error)
{
    for (double call_due_at = 0; poll(&(struct pollfd){.fd = release}, 1, 0) <= 0;) {
        if (clock_seconds() >= call_due_at) {
            call_due_at = clock_seconds() + CALL_MILLISECONDS / 1000.0;
            if (call_all(gateway, error))
                return -1;
        }
        bool has_packet;
        if (bridge_carry(gateway->bridge, CALL_MILLISECONDS / 2, &has_packet, error) ||
            (has_packet && take_packet(gateway, error)))
            return -1;
    }
    return 0;
}

int gateway_serve(const void *settings, const struct run *run, int release, struct error *error)
{
    size_t count = run->wiring.instances.count;
    struct gateway gateway = {settings, run, count - 1, .unanswered = memory_zeroed(count, sizeof(uint64_t))};
    json_t *routes = bridge_routes(&run->wiring, HEAD_TASK, run->backend.scratch.path);
    struct transport *transport = NULL;
    bool failed = link_open(&gateway.link, gateway.settings->link_path, error) ||
                  !(transport = transport_open(NULL, error)) ||
                  !(gateway.bridge = bridge_open(transport_context(transport), routes, run->epoch,
                                                 &gateway.link, error)) ||
                  carry_until(&gateway, release, error);
    bridge_close(gateway.bridge);
    transport_close(transport);
    link_close(&gateway.link);
    json_decref(routes);
    free(gateway.unanswered);
    return failed ? -1 : 0;
}
