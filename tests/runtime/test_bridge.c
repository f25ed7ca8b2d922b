/* Two bridges, with the test as the adapters and the network between them. */
#include <poll.h>
#include <sys/socket.h>

#include "runtime/storm/bridge.h"
#include "runtime/worker/transport.h"
#include "tests/support/test.h"

#define EPOCH 7
#define LOSES_NOTHING UINT64_MAX

/* Task 0 sends to task 1. */
struct side {
    struct link link, adapter;
    struct transport *transport;
    struct bridge *bridge;
};
static struct side sides[2];
static uint64_t data_packets;

static void open_sides(void)
{
    struct wiring wiring = {0};
    array_push(&wiring.instances, {0, .name = "spout"});
    array_push(&wiring.instances, {1, .name = "blocking"});
    array_push(&wiring.wires, {0, 1, PART_BIT(PART_WRITES), .share_count = 1});
    for (size_t task = 0; task < 2; task++) {
        struct side *side = &sides[task];
        int ends[2];
        ck_assert(!socketpair(AF_UNIX, SOCK_STREAM, 0, ends));
        side->link.socket = ends[0];
        side->adapter.socket = ends[1];
        json_t *wires = wiring_to_json(&wiring, task, NULL), *routes = bridge_routes(&wiring, task, NULL);
        side->transport = transport_open(wires, &test_error);
        side->bridge =
            bridge_open(transport_context(side->transport), routes, EPOCH, &side->link, &test_error);
        json_decref(wires);
        json_decref(routes);
    }
    wiring_free(&wiring);
}

static void close_sides(void)
{
    for (struct side *side = sides; side < sides + 2; side++) {
        bridge_close(side->bridge);
        transport_close(side->transport);
        link_close(&side->link);
        link_close(&side->adapter);
    }
}

static void send_batch(uint64_t number)
{
    struct batch batch = {.header.number = number};
    buffer_format(&batch.parts[PART_WRITES], "batch %d", (int)number);
    assert_ok(transport_send(sides[0].transport, &batch, &test_error));
    batch_free(&batch);
}

static void expect_batch(uint64_t number)
{
    struct batch batch = {0};
    assert_ok(transport_receive_piece(sides[1].transport, NULL, &batch, &test_error));
    ck_assert_uint_eq(batch.header.number, number);
    ck_assert_str_eq(buffer_text(&batch.parts[PART_WRITES]), test_format("batch %d", (int)number));
    batch_free(&batch);
}

/* Lets each bridge work once, and gives its packets to the other, but for the data packet numbered `lost`. */
static int exchange(uint64_t lost)
{
    for (uint32_t task = 0; task < 2; task++) {
        struct link *adapter = &sides[task].adapter;
        assert_ok(bridge_carry(sides[task].bridge, 0, &(bool){0}, &test_error));
        while (poll(&(struct pollfd){.fd = adapter->socket, .events = POLLIN}, 1, 0) > 0) {
            struct packet packet;
            assert_ok(link_receive(adapter, &packet, &test_error));
            ck_assert_uint_eq(packet.peer, !task);
            packet.peer = task;
            if ((packet.header.kind != PACKET_LAST_DATA || data_packets++ != lost) &&
                bridge_take(sides[!task].bridge, &packet, &test_error))
                return -1;
        }
    }
    return 0;
}

TEST(a_receiver_that_takes_nothing_holds_the_sender_back_and_then_gets_all_in_order)
{
    enum {
        BATCHES = 30, /* more than the receiver's side holds, and no more than both do */
        ROUNDS = 200
    };
    open_sides();
    for (uint64_t number = 1; number <= BATCHES; number++) {
        send_batch(number);
        assert_ok(exchange(LOSES_NOTHING));
    }
    for (int round = 0; round < ROUNDS; round++)
        assert_ok(exchange(LOSES_NOTHING));
    ck_assert_uint_lt(data_packets, BATCHES);
    for (uint64_t number = 1; number <= BATCHES; number++) {
        expect_batch(number);
        for (int round = 0; round < ROUNDS; round++)
            assert_ok(exchange(LOSES_NOTHING));
    }
    close_sides();
}

/* The loss of the last packet shows only in the next tally. */
TEST_EACH(a_lost_packet_is_noticed, 3)
{
    open_sides();
    for (uint64_t number = 1; number <= 3; number++)
        send_batch(number);
    while (!exchange((uint64_t)_i))
        poll(NULL, 0, 1);
    ck_assert_int_eq(test_error.status, STATUS_RETRY);
    ck_assert_str_eq(test_error.message, "Storm has lost packets from spout");
    close_sides();
}

TEST(a_packet_of_another_epoch_is_ignored_and_a_damaged_one_refused)
{
    open_sides();
    const uint64_t frame_that_runs_over = 100;
    struct packet packet = {0, {PACKET_LAST_DATA, 0, EPOCH - 1, 0}, (const char *)&frame_that_runs_over, 8};
    assert_ok(bridge_take(sides[1].bridge, &packet, &test_error));
    assert_ok(bridge_carry(sides[1].bridge, 0, &(bool){0}, &test_error));
    packet.header.epoch = EPOCH;
    assert_ok(bridge_take(sides[1].bridge, &packet, &test_error));
    ck_assert(bridge_carry(sides[1].bridge, 0, &(bool){0}, &test_error));
    ck_assert_str_eq(test_error.message, "a packet from spout is damaged");
    packet.header.wire = 1;
    ck_assert(bridge_take(sides[1].bridge, &packet, &test_error));
    ck_assert_str_eq(test_error.message, "a packet from task 0 belongs to no wire");
    close_sides();
}
