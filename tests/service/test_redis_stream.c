/* A Redis Stream as the source, and all that can befall its server and its consumer group. */
#include <signal.h>
#include <unistd.h>

#include "tests/formats/transcript.h"
#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"

#define PAUSE "waiting up to 200 s"

static void write_topology(const char *url, const char *columns)
{
    write_text("stream.yaml",
               test_format("name: s\nconfig: {redis_patience: 200}\n"
                           "spouts: [{id: spout, type: redis_stream, url: '%s', stream: people,\n"
                           "          consumer: clerk, columns: [%s]}]\n"
                           "bolts: [{id: b, type: blocking}, {id: p, type: pairs}]\n"
                           "streams: [{from: spout, to: b}, {from: b, to: p}]\n",
                           url, columns));
}

static struct process start_stream(const char *url, const char *columns)
{
    write_topology(url, columns);
    return live_start("--topology", "stream.yaml", "--state", "state");
}

static void await_answer(const char *const *words, const char *text)
{
    while (!strstr(process_output(words), text))
        usleep(10 * POLL_MICROSECONDS);
}

#define await_redis(text, ...) await_answer(WORDS("redis-cli", "-s", "redis.sock", __VA_ARGS__), text)

static void await_pending(const char *count)
{
    await_redis(test_format("\npending\n%s", count), "XINFO", "GROUPS", "people");
}

/* Entry 1-NUMBER holds record NUMBER, and all the records are alike. */
static void add(int number)
{
    redis_cli("XADD", "people", test_format("1-%d", number), "id", test_format("%d", number), "name", "ana");
}

static void await_record(struct process *process, int number)
{
    await_event(process, test_format("\"id_b\":\"%d\"", number));
}

/* Returns once the records 1 and 2 are committed. */
static struct process start_with_two(const char *url)
{
    add(1);
    add(2);
    struct process process = start_stream(url, "id, name");
    await_record(&process, 2);
    return process;
}

/* Stops it when record 4 is in, and checks that each of the four was read once. Returns its messages. */
static const char *expect_four(struct process *process)
{
    await_record(process, 4);
    const char *messages = live_stop(process).err;
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n1,4\n2,4\n3,4\n");
    assert_contains(read_text("out/report.json"), "\"repeated\": 0");
    assert_lacks(messages, "are lost");
    return messages;
}

TEST(a_streams_entries_are_acknowledged_only_after_their_commit)
{
    const char *url = own_redis_start(NULL).url;
    redis_cli("XADD", "people", "*", "id", "1", "name", "ana \"paz\"\n");
    struct process process = start_stream(url, "id, name, city");
    redis_cli("XADD", "people", "*", "name", "Ana Paz", "id", "2");
    await_event(&process, "\"id_b\":\"2\"");
    await_pending("0\n");

    kill(process_await_child(process.pid, "doppel: committer"), SIGSTOP);
    redis_cli("XADD", "people", "*", "id", "3", "name", "ana paz");
    await_pending("1\n");
    process_kill_family(&process);
    assert_contains(redis_cli("XPENDING", "people", "doppel"), "clerk\n1\n");

    redis_cli("XADD", "people", "*", "id", "4", "surprise", "x");
    process = start_stream(url, "id, name, city");
    await_event(&process, "\"id_b\":\"3\"");
    redis_cli("XADD", "people", "*", "id", "5", "name", "paz");
    await_event(&process, "\"id_b\":\"5\"");
    live_stop(&process);
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n1,5\n2,5\n3,5\n");
    assert_contains(read_text("out/rejects.csv"), "surprise");
    ck_assert_int_eq(*redis_cli("XPENDING", "people", "doppel"), '0');
}

TEST(a_stream_whose_server_goes_away_carries_on_and_entries_lend_their_ids)
{
    struct own_redis redis = own_redis_start(NULL);
    struct process process = start_stream(redis.url, "name");
    redis_cli("XADD", "people", "1-1", "name", "ana");
    redis_cli("XADD", "people", "1-2", "name", "ana");
    process_read_line(&process);
    own_redis_kill(&redis);
    process_await_message(&process, PAUSE);
    own_redis_start(NULL);
    redis_cli("XADD", "people", "1-3", "name", "ana");
    await_event(&process, "\"id_b\":\"1-3\"");
    live_stop(&process);
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1-1,1-2\n1-1,1-3\n1-2,1-3\n");
}

TEST(entries_that_were_committed_but_not_acknowledged_are_not_read_again)
{
    const char *url = own_redis_start(NULL).url;
    redis_cli("XADD", "people", "1-9", "id", "1", "name", "ana");
    redis_cli("XADD", "people", "1-10", "surprise", "x", "id", "7");
    redis_cli("XADD", "people", "1-11", "id", "2", "name", "ana");
    struct process process = start_stream(url, "id, name");
    process_read_line(&process);
    live_stop(&process);
    /* As if the acknowledgements had never been sent. */
    redis_cli("XCLAIM", "people", "doppel", "doppel", "0", "1-9", "1-10", "1-11", "FORCE");
    redis_cli("XADD", "people", "1-12", "id", "3", "name", "ana");
    process = start_stream(url, "id, name");
    await_event(&process, "\"id_b\":\"3\"");
    doppel_ok("forget", "7", "--state", "state");
    assert_contains(live_stop(&process).err, "(of 4 rows: 0 repeated, 1 rejected)");
    ck_assert_int_eq(*redis_cli("XPENDING", "people", "doppel"), '0');
}

TEST(an_entry_that_the_group_gives_to_an_abandoned_read_is_not_lost)
{
    struct process process = start_with_two(own_redis_start(NULL).url);
    struct process abandoned =
        process_start(WORDS("redis-cli", "-s", "redis.sock", "XREADGROUP", "GROUP", "doppel", "clerk",
                            "BLOCK", "0", "STREAMS", "people", ">"));
    await_redis("cmd=xreadgroup", "CLIENT", "LIST");
    add(3);
    assert_contains(process_finish(&abandoned).out, "1-3\n");
    add(4);
    expect_four(&process);
    await_pending("0\n");
}

TEST(entries_that_another_consumer_claims_are_not_lost)
{
    const char *url = own_redis_start(NULL).url;
    struct process process = start_with_two(url);
    await_pending("0\n");
    kill(process_await_child(process.pid, "doppel: committer"), SIGSTOP);
    add(3);
    await_pending("1\n");
    process_kill_family(&process);
    assert_contains(redis_cli("XAUTOCLAIM", "people", "doppel", "janitor", "0", "0"), "1-3\n");
    add(4);
    process = start_stream(url, "id, name");
    expect_four(&process);
    await_pending("0\n");
}

TEST(a_busy_server_is_a_pause_and_no_process_keeps_the_old_connections)
{
    struct process process = start_with_two(own_redis_start(WORDS("--lua-time-limit", "1")).url);
    struct process script =
        process_start(WORDS("redis-cli", "-s", "redis.sock", "EVAL", "while true do end", "0"));
    process_await_message(&process, PAUSE);
    redis_cli("SCRIPT", "KILL");
    process_finish(&script);
    add(3);
    add(4);
    await_record(&process, 3);
    await_redis("connected_clients:3\r", "INFO", "clients"); /* the spout's two, and the one that asks */
    expect_four(&process);
}

TEST(two_topologies_each_get_the_whole_stream)
{
    struct process first = start_with_two(own_redis_start(NULL).url);
    struct process second = doppel_start("run", "--topology", "stream.yaml", "--events", "--state", "other",
                                         "--out", "other-out", "--name", test_format("%s-b", live_name()));
    process_await_message(&second, "give each a `group` of its own");
    add(3);
    add(4);
    await_record(&second, 4);
    live_stop(&second);
    assert_lacks(expect_four(&first), "of its own");
    ck_assert_str_eq(read_text("other-out/pairs.csv"), read_text("out/pairs.csv"));
}

TEST(a_trial_without_a_state_leaves_the_stream_as_it_was)
{
    const char *url = own_redis_start(NULL).url;
    for (int number = 1; number <= 4; number++)
        add(number);
    write_topology(url, "id, name");
    struct process process = live_start("--topology", "stream.yaml");
    expect_four(&process);
    assert_lacks(redis_cli("XINFO", "GROUPS", "people"), "doppel");
    process = start_stream(url, "id, name");
    expect_four(&process);
}

TEST(an_older_snapshot_brings_no_entry_twice_and_no_forgotten_record_back)
{
    struct own_redis redis = own_redis_start(WORDS("--appendonly", "no"));
    redis_cli("XADD", "people", "0-1", "id", "gone", "name", "rui");
    redis_cli("XGROUP", "CREATE", "people", "doppel", "0");
    redis_cli("SAVE");
    struct process process = start_with_two(redis.url);
    assert_contains(doppel_ok("match", "--state", "state", "name=rui").out, "gone");
    doppel_ok("forget", "gone", "--state", "state");
    own_redis_kill(&redis);
    own_redis_start(WORDS("--appendonly", "no"));
    process_await_message(&process, "ends at 0-1, and the state has read it up to 1-2");
    for (int number = 1; number <= 4; number++) /* the producer sends again what the server lost */
        add(number);
    expect_four(&process);
    assert_lacks(doppel("match", "--state", "state", "name=rui").out, "gone");
}

/* A server that is told to follow itself stays a replica with no master. */
TEST_EACH(a_failover_is_a_pause_as_long_as_the_patience_lasts, 2)
{
    const char *port = free_port();
    write_topology(own_redis_start(WORDS("--port", port)).url, "id, name");
    add(1);
    add(2);
    struct process process = live_start("--topology", "stream.yaml", "--state", "state", "--set",
                                        _i ? "redis_patience=1" : "redis_patience=200");
    await_record(&process, 2);
    await_redis("blocked_clients:1\r", "INFO", "clients");
    redis_cli("REPLICAOF", "127.0.0.1", port);
    await_redis("errorstat_UNBLOCKED", "INFO", "errorstats");
    await_redis("errorstat_READONLY", "INFO", "errorstats");
    if (_i) {
        struct outcome outcome = process_finish(&process);
        ck_assert_int_eq(outcome.status, 1);
        assert_contains(outcome.err, "gave up waiting for the stream");
        return;
    }
    redis_cli("REPLICAOF", "NO", "ONE");
    add(3);
    add(4);
    assert_contains(expect_four(&process), PAUSE);
}

TEST_EACH(a_deleted_stream_is_read_when_it_is_made_again, 2)
{
    struct process process = start_with_two(own_redis_start(NULL).url);
    redis_cli("DEL", "people");
    if (_i) /* its ids start lower than the old one's */
        process_await_message(&process, "stream people has been deleted");
    redis_cli("XADD", "people", _i ? "0-1" : "*", "id", "3", "name", "ana");
    redis_cli("XADD", "people", _i ? "0-2" : "*", "id", "4", "name", "ana");
    expect_four(&process);
    await_pending("0\n");
}

TEST(a_stream_that_is_made_again_with_ids_on_both_sides_of_the_position_is_read_whole)
{
    struct process process = start_with_two(own_redis_start(NULL).url);
    expect_success(
        process_run("MULTI\nDEL people\nXADD people 0-1 id 3 name ana\nXADD people 2-1 id 4 name ana\nEXEC\n",
                    WORDS("redis-cli", "-s", "redis.sock")));
    assert_contains(expect_four(&process), "stream people has been deleted");
}

/* The new stream has the old one's ids and more. It starts with the same entry in the last two cases. */
TEST_EACH(a_stream_that_is_made_anew_while_doppel_is_stopped_is_read_whole, 4)
{
    struct own_redis redis = own_redis_start(WORDS("--appendonly", "no"));
    struct process process = start_with_two(redis.url);
    live_stop(&process);
    if (_i % 2) {
        own_redis_kill(&redis);
        own_redis_start(WORDS("--appendonly", "no"));
    } else {
        redis_cli("DEL", "people");
    }
    if (_i < 2) /* as its producer's script may */
        redis_cli("XGROUP", "CREATE", "people", "doppel", "0", "MKSTREAM");
    redis_cli("XADD", "people", "1-1", "id", _i < 2 ? "2" : "1", "name", "ana");
    redis_cli("XADD", "people", "1-2", "id", "3", "name", "ana");
    redis_cli("XADD", "people", "1-3", "id", "4", "name", "ana");
    process = start_stream(redis.url, "id, name");
    await_record(&process, 4);
    assert_contains(live_stop(&process).err, "records    4 (of 5 rows: 1 repeated");
    add(5);
    process = start_stream(redis.url, "id, name");
    await_record(&process, 5);
    assert_contains(live_stop(&process).err, "(of 6 rows: 1 repeated");
}

TEST(a_crash_before_the_new_streams_first_commit_loses_none_of_it)
{
    const char *url = own_redis_start(NULL).url;
    struct process process = start_with_two(url);
    await_pending("0\n");
    kill(process_await_child(process.pid, "doppel: committer"), SIGSTOP);
    expect_success(
        process_run("MULTI\nDEL people\nXADD people 1-1 id 1 name ana\nXADD people 1-2 id 3 name ana\n"
                    "XADD people 1-3 id 4 name ana\nEXEC\n",
                    WORDS("redis-cli", "-s", "redis.sock")));
    process_await_message(&process, "stream people has been deleted");
    process_kill_family(&process);
    process = start_stream(url, "id, name");
    await_record(&process, 4);
    assert_contains(live_stop(&process).err, "records    4");
}

TEST(too_many_clients_is_a_pause)
{
    struct process process = start_with_two(own_redis_start(NULL).url);
    struct process admin = process_start(WORDS("redis-cli", "-s", "redis.sock"));
    process_write(&admin, "CONFIG SET maxclients 1\nCLIENT KILL TYPE normal\n");
    do {
        usleep(50 * POLL_MICROSECONDS);
        process_write(&admin, "INFO stats\n");
    } while (strstr(await_event(&admin, "rejected_connections:"), ":0"));
    process_write(&admin, "CONFIG SET maxclients 100\n");
    process_finish(&admin);
    add(3);
    add(4);
    assert_contains(expect_four(&process), PAUSE);
}

TEST_EACH(a_full_server_can_be_drained, 2)
{
    const char *url = own_redis_start(NULL).url;
    for (int number = 1; number <= 4; number++)
        add(number);
    if (_i)
        redis_cli("XGROUP", "CREATE", "people", "doppel", "0");
    redis_cli("CONFIG", "SET", "maxmemory", "1");
    assert_contains(redis_cli("XADD", "people", "*", "id", "5"), "OOM");
    struct process process = start_stream(url, "id, name");
    expect_four(&process);
    if (_i)
        await_pending("0\nlast-delivered-id\n1-4\n");
}

TEST(the_lag_is_exported_and_entries_trimmed_unread_are_reported)
{
    const char *port = free_port();
    write_topology(own_redis_start(NULL).url, "id, name");
    add(1);
    add(2);
    struct process process = live_start("--topology", "stream.yaml", "--state", "state", "--metrics", port);
    await_record(&process, 2);
    doppel_ok("deactivate", live_name());
    doppel_ok("match", "--name", live_name(), "name=x"); /* the spout has heard */
    for (int number = 3; number <= 5; number++)
        add(number);
    await_metric(port, "source_lag_entries", 3);
    live_stop(&process);

    redis_cli("XTRIM", "people", "MAXLEN", "1");
    process = live_start("--topology", "stream.yaml", "--state", "state", "--metrics", port);
    await_record(&process, 5);
    await_metric(port, "source_lag_entries", 0);
    assert_contains(live_stop(&process).err,
                    "entries after 1-2 were trimmed or deleted before they were read, and are lost (2)");
    assert_contains(redis_cli("XINFO", "GROUPS", "people"), "\nlag\n0\n");
}

TEST(a_bad_entry_is_rejected_alone)
{
    struct process process = start_with_two(own_redis_start(NULL).url);
    redis_cli("XADD", "people", "2-1", "id", "a", "name", "x", "name", "y");
    redis_cli("XADD", "people", "2-2", "id", "b", "name", "Jo\xe3o");
    process_run(text_repeated("x", 5 << 20),
                WORDS("redis-cli", "-s", "redis.sock", "-x", "XADD", "people", "2-3", "id", "c", "name"));
    redis_cli("XADD", "people", "2-4", "id", "3", "name", "ana", "unlisted", "");
    await_record(&process, 3);
    live_stop(&process);
    assert_contains(
        read_text("out/rejects.csv"),
        "3,\"its field \"\"name\"\" comes "
        "twice\",\"{\"\"id\"\":\"\"a\"\",\"\"name\"\":\"\"x\"\",\"\"name\"\":\"\"y\"\"}\",people\n"
        "4,\"its field \"\"name\"\" is not UTF-8 "
        "text\",\"{\"\"id\"\":\"\"b\"\",\"\"name\"\":\"\"Jo\\xe3o\"\"}\",people\n"
        "5,it is longer than the limit of 4 MB");
}
