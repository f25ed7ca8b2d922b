/* A worker that shares nothing with the test but a description and its wires. */
#include <zmq.h>

#include "common/tuples/pair.h"
#include "runtime/worker/transport.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#define COLUMNS "\"columns\": {\"fields\": [\"name\"], \"evidence\": [\"name\"], \"missing\": []}"

static json_t *wires(const char *in, enum part takes, const char *out, enum part emits)
{
    return json_pack("[{ss si} {ss sb si}]", "endpoint", in, "parts", PART_BIT(takes), "endpoint", out,
                     "sends", true, "parts", PART_BIT(emits));
}

/* Sends the candidates (0, 1), which share 2 of 4 terms, and (0, 2), which share 1 of 5. */
static size_t matches_of(struct transport *transport, struct batch_header header)
{
    struct batch batch = {.header = header};
    for (uint32_t later = 1; later <= 2; later++) {
        const term_key keys[] = {1, 2, 3, 1, later == 1 ? 2 : 4, 5};
        memcpy(pair_append(&batch.parts[PART_PAIRS], (struct pair_side){0, 3}, (struct pair_side){later, 3})
                   ->keys,
               keys, sizeof keys);
    }
    assert_ok(transport_send(transport, &batch, &test_error));
    batch.header = (struct batch_header){0};
    assert_ok(transport_receive_piece(transport, NULL, &batch, &test_error));
    ck_assert_mem_eq(&batch.header, &header, sizeof header);
    size_t count = BATCH_COUNT(&batch, PART_MATCHES, struct match);
    ck_assert(count && BATCH_ITEMS(&batch, PART_MATCHES, struct match)[0].score == 0.5);
    batch_free(&batch);
    return count;
}

TEST(a_worker_runs_a_bolt_from_a_description_and_frames)
{
    json_t *its = wires("ipc://in", PART_PAIRS, "ipc://out", PART_MATCHES),
           *ours = wires("ipc://out", PART_MATCHES, "ipc://in", PART_PAIRS);
    struct process worker = doppel_start("worker");
    process_write(
        &worker,
        test_format("{\"type\": \"suffix\", \"threshold\": \"0.4\", \"look_up_threshold\": \"0.1\", " COLUMNS
                    ", \"wires\": %s}\n",
                    test_keep(json_dumps(its, 0))));
    struct transport *transport = transport_open(ours, &test_error);
    ck_assert_uint_eq(matches_of(transport, (struct batch_header){.number = 1, .record_count = 3}), 1);
    ck_assert_uint_eq(matches_of(transport, (struct batch_header){2, 1, .flags = BATCH_QUERY | BATCH_ASKED}),
                      2);
    ck_assert_uint_eq(matches_of(transport, (struct batch_header){3, 2, .flags = BATCH_END}), 1);
    expect_success(process_finish(&worker));
    transport_close(transport);
    json_decref(its);
    json_decref(ours);
}

static const char *const mistakes[][2] = {
    {"type: length", "must start with a description in JSON"},
    {"{\"type\": \"lenght\"}", "no bolt of type \"lenght\""},
    {"{\"type\": \"blocking\", \"settings\": {\"block_cap\": 8}, " COLUMNS "}",
     "block_cap: give its value as a string"},
    {"{\"type\": \"length\", " COLUMNS "}", "no wire to receive on"},
};

TEST_EACH(a_bad_description_is_refused, COUNT_OF(mistakes))
{
    struct outcome outcome = doppel_with_input(mistakes[_i][0], "worker");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, mistakes[_i][1]);
}

/* Each is the header of a first batch, and the number of frames that follow it, where one is due. */
static const struct {
    struct batch_header header;
    int frames;
    const char *message;
} damages[] = {
    {{.number = 1, .first_record = 7, .record_count = 1},
     1,
     "batch 1 is damaged: its header cannot be right"},
    {{.number = 1, .record_count = 2}, 1, "batch 1 is damaged: its terms cannot be right"},
    {{.number = 1, .record_count = 1}, 0, "cut short or damaged"},
    {{.number = 1, .record_count = 1}, 2, "cut short or damaged"},
};

TEST_EACH(a_damaged_message_ends_the_worker_with_an_error, COUNT_OF(damages))
{
    json_t *its = wires("ipc://in", PART_TERMS, "ipc://out", PART_BLOCKS);
    struct process worker = doppel_start("worker");
    process_write(&worker, test_format("{\"type\": \"blocking\", " COLUMNS ", \"wires\": %s}\n",
                                       test_keep(json_dumps(its, 0))));
    struct transport *transport = transport_open(NULL, &test_error);
    void *socket = transport_socket(transport_context(transport), "ipc://in", true, &test_error);
    int left = damages[_i].frames;
    assert_ok(
        transport_send_frame(socket, &damages[_i].header, sizeof(struct batch_header), left, &test_error));
    while (left--)
        assert_ok(transport_send_frame(socket, "ana \n", strlen("ana \n"), left, &test_error));
    struct outcome outcome = process_finish(&worker);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, damages[_i].message);
    zmq_close(socket);
    transport_close(transport);
    json_decref(its);
}
