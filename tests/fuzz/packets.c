/* What a task reads from Storm: the packets of its wires, and reports. */
#include "runtime/storm/bridge.h"
#include "runtime/storm/task_report.h"
#include "runtime/worker/transport.h"
#include "tests/fuzz/fuzz.h"

#define EPOCH 1

static void read_report(const struct packet *packet)
{
    struct task_report report;
    json_t *json = json_loadb(packet->body, packet->size, 0, NULL);
    if (task_report_from_json(&report, json))
        json_decref(task_report_to_json(&report));
    json_decref(json);
}

/* Five bytes stand for a packet's peer, kind, wire, count and size, and its body follows. */
static void take_packets(struct bridge *bridge, const uint8_t *at, const uint8_t *end)
{
    struct error error;
    for (size_t size; end - at >= 5 && (size = at[4]) <= (size_t)(end - at - 5); at += 5 + size) {
        const struct packet packet = {
            at[0], {at[1] % PACKET_KIND_COUNT, at[2], EPOCH, at[3]}, (const char *)at + 5, size};
        if (packet.header.kind == PACKET_REPORT)
            read_report(&packet);
        else if (bridge_take(bridge, &packet, &error) || bridge_carry(bridge, 0, &(bool){0}, &error))
            return;
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct error error;
    json_t *wires = json_pack("[{ss si}]", "endpoint", "inproc://in", "parts", 1);
    json_t *routes = json_pack("[{si si ss sb ss} {si si ss sb ss}]", "wire", 0, "peer", 0, "peer_name", "a",
                               "leaves", false, "endpoint", "inproc://in", "wire", 1, "peer", 0, "peer_name",
                               "b", "leaves", true, "endpoint", "inproc://out");
    struct link link = {.socket = memfd_create("link", 0)}; /* it takes whatever the bridge sends */
    struct transport *transport = transport_open(wires, &error);
    struct bridge *bridge = bridge_open(transport_context(transport), routes, EPOCH, &link, &error);
    take_packets(bridge, data, data + size);
    bridge_close(bridge);
    transport_close(transport);
    link_close(&link);
    json_decref(wires);
    json_decref(routes);
    return 0;
}
