/* A growing file, and a Redis Stream. */
#include <signal.h>
#include <unistd.h>

#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define FOLLOW "log.csv", "--follow", "--topology", "jaccard", "--state", "state"

static void append_text(const char *path, const char *text)
{
    FILE *file = fopen(path, "a");
    ck_assert(file && fputs(text, file) >= 0 && !fclose(file));
}

static struct outcome stop(struct process *process)
{
    kill(process->pid, SIGTERM);
    return expect_success(process_finish(process));
}

TEST(a_followed_file_is_read_as_its_rows_come_whole_and_resumes)
{
    write_text("log.csv", "name,city\nana paz,natal\nana paz,na");
    struct process process = live_start(FOLLOW);
    append_text("log.csv", "tal\n");
    assert_contains(process_read_line(&process), "\"id_b\":\"log.csv:2\",\"score\":1");
    stop(&process);

    append_text("log.csv", "ana paz,natal\n");
    process = live_start(FOLLOW);
    await_event(&process, "\"id_b\":\"log.csv:3\"");
    stop(&process);
    ck_assert_uint_eq(count_lines(ids_of_pairs("out/pairs.csv")), 3);
}

TEST_EACH(a_followed_file_may_be_replaced_or_cut_short, 2)
{
    write_text("log.csv", "id,name,city\n1,ana paz,natal\n2,ana paz,natal\n");
    struct process process = live_start(FOLLOW);
    process_read_line(&process);
    if (_i) {
        ck_assert(!rename("log.csv", "log.1"));
        append_text("log.1", "0,rui,x\n");
    }
    write_text("log.csv", _i ? "name;id;city\nrui;3;x\n" : "id,name,city\n0,rui,x\n3,rui,x\n");
    await_event(&process, "\"id_a\":\"0\",\"id_b\":\"3\"");

    kill(process_await_child(process.pid, "doppel: spout"), SIGKILL);
    append_text("log.csv", _i ? "rui;4;x\n" : "4,rui,x\n");
    await_event(&process, "\"id_b\":\"4\"");
    assert_contains(stop(&process).err, "records    5\n");
}

static struct process start_stream(const char *url, const char *columns)
{
    write_text("stream.yaml",
               test_format("name: s\nconfig: {state: state, redis_patience: 200}\n"
                           "spouts: [{id: spout, type: redis_stream, url: '%s', stream: people,\n"
                           "          consumer: clerk, columns: [%s]}]\n"
                           "bolts: [{id: b, type: blocking}, {id: p, type: pairs}]\n"
                           "streams: [{from: spout, to: b}, {from: b, to: p}]\n",
                           url, columns));
    return live_start("--topology", "stream.yaml");
}

static void await_pending(const char *count)
{
    while (strncmp(redis_cli("XPENDING", "people", "doppel"), count, strlen(count)))
        usleep(10 * POLL_MICROSECONDS);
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
    stop(&process);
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
    process_await_message(&process, "waiting up to 200 s");
    own_redis_start(NULL);
    redis_cli("XADD", "people", "1-3", "name", "ana");
    await_event(&process, "\"id_b\":\"1-3\"");
    stop(&process);
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1-1,1-2\n1-1,1-3\n1-2,1-3\n");
}

TEST(events_go_to_a_redis_stream_if_asked)
{
    const char *url = own_redis_start(NULL).url;
    expect_success(doppel_with_input("id,name\n1,ana\n2,ana\n", "run", "-", "--topology", "jaccard",
                                     "--redis", url, "--set", "event_stream=1000"));
    assert_contains(redis_cli("XRANGE", "jaccard:events", "-", "+"),
                    "\nevent\n{\"event\":\"pair\",\"id_a\":\"1\",\"id_b\":\"2\",\"score\":1.0}\n");
}

TEST_EACH(a_followed_file_that_changes_while_the_spout_is_held_loses_no_row, 2)
{
    write_text("log.csv", "");
    struct process process = live_start(FOLLOW);
    process_await_message(&process, "no header yet");
    append_text("log.csv", "id,name\n1,ana\n2,ana\n");
    process_read_line(&process);
    doppel_ok("deactivate", live_name());
    doppel_ok("match", "--name", live_name(), "name=x"); /* the spout has heard */
    if (_i) {
        append_text("log.csv", "3,rui\n");
        ck_assert(!rename("log.csv", "log.1"));
        kill(process_await_child(process.pid, "doppel: spout"), SIGKILL);
    }
    write_text("log.csv", _i ? "id,name\n4,eva\n5,rui\n" : "id,name\n3,rui\n4,eva\n5,rui\n");
    doppel_ok("activate", live_name());
    await_event(&process, "\"id_a\":\"3\",\"id_b\":\"5\"");
    assert_contains(stop(&process).err, "records    5\n");
}

TEST_EACH(a_stray_quote_on_a_live_pipe_costs_one_row, 2)
{
    struct process process = live_start("-", "--topology", "jaccard");
    live_first_pair(&process);
    process_write(&process, "3,ana paz\n4,\"rui\n5,eva\n6,eva\n");
    await_event(&process, _i ? "\"id_b\":\"6\"" : "\"id_b\":\"3\"");
    doppel_ok("kill", live_name());
    expect_success(process_finish(&process));
    assert_contains(ids_of_pairs("out/pairs.csv"), "5,6\n");
    ck_assert_uint_eq(count_lines(read_text("out/rejects.csv")), 2);
}

TEST(entries_that_were_committed_but_not_acknowledged_are_not_read_again)
{
    const char *url = own_redis_start(NULL).url;
    redis_cli("XADD", "people", "1-9", "id", "1", "name", "ana");
    redis_cli("XADD", "people", "1-10", "surprise", "x", "id", "7");
    redis_cli("XADD", "people", "1-11", "id", "2", "name", "ana");
    struct process process = start_stream(url, "id, name");
    process_read_line(&process);
    stop(&process);
    /* As if the acknowledgements had never been sent. */
    redis_cli("XCLAIM", "people", "doppel", "doppel", "0", "1-9", "1-10", "1-11", "FORCE");
    redis_cli("XADD", "people", "1-12", "id", "3", "name", "ana");
    process = start_stream(url, "id, name");
    await_event(&process, "\"id_b\":\"3\"");
    doppel_ok("forget", "7", "--state", "state");
    assert_contains(stop(&process).err, "(of 4 rows: 0 repeated, 1 rejected)");
    ck_assert_int_eq(*redis_cli("XPENDING", "people", "doppel"), '0');
}
