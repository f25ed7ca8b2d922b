/* Processes and Redis servers that are there, and do nothing. */
#include <signal.h>
#include <unistd.h>

#include "runtime/supervisor/watch.h"
#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define JACCARD "-", "--topology", "jaccard"
#define IMPATIENT "--set", "stall_after=0.5"

static const char *const victims[][2] = {{"doppel: spout", "spout"},
                                         {"doppel: prefix", "prefix"},
                                         {"doppel: committer", "committer"},
                                         {"redis-server", "redis"}};

TEST_EACH(match_and_kill_outlast_a_stopped_process, COUNT_OF(victims))
{
    struct process process = live_start(JACCARD, IMPATIENT);
    live_first_pair(&process);
    pid_t victim = process_await_child(process.pid, victims[_i][0]);
    kill(victim, SIGSTOP);
    ck_assert_uint_eq(count_lines(doppel_ok("match", "--name", live_name(), "name=ana paz").out), 2);
    kill(victim, SIGSTOP);
    doppel_ok("kill", live_name());
    assert_contains(expect_success(process_finish(&process)).err,
                    test_format("the %s process is stopped; continuing it", victims[_i][1]));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n");
}

TEST(an_idle_topology_says_503_while_a_process_is_stopped)
{
    const char *port = free_port();
    struct process process = live_start(JACCARD, "--set", "stall_after=1", "--metrics", port);
    live_first_pair(&process);
    pid_t victim = process_await_child(process.pid, "doppel: length");
    do
        kill(victim, SIGSTOP); /* again, in case the stall came and went between two requests */
    while (strcmp(http_get(port, "/healthz"), "stalled\nthe length process is stopped\n503"));
    await_page(port, "/healthz", "active\n200");
    expect_success(process_finish(&process));
}

TEST(a_redis_that_does_not_answer_is_a_pause)
{
    const char *port = free_port();
    struct own_redis redis = own_redis_start(NULL);
    struct process process = live_start(JACCARD, IMPATIENT, "--redis", redis.url, "--metrics", port, "--set",
                                        "redis_patience=200");
    live_first_pair(&process);
    kill(redis.process.pid, SIGSTOP);
    process_write(&process, "3,ana paz\n");
    process_await_message(&process, "does not answer; waiting up to 200 s");
    assert_contains(http_get(port, "/healthz"), "503");
    struct outcome asked = doppel("match", "--name", live_name(), "name=ana paz");
    ck_assert_int_eq(asked.status, 1);
    assert_contains(asked.err, "gave up waiting");
    kill(redis.process.pid, SIGCONT);
    await_page(port, "/healthz", "active\n200");
    expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

/* Redis answers pings meanwhile, so only the batch that is never committed shows the stall. */
TEST(a_commit_that_never_returns_restarts_the_topology)
{
    struct process process =
        live_start(JACCARD, IMPATIENT, "--redis", own_redis_start(NULL).url, "--set", "redis_patience=200");
    live_first_pair(&process);
    redis_cli("CLIENT", "PAUSE", "200000", "WRITE");
    process_write(&process, "3,ana paz\n");
    process_await_message(&process, "the committer process makes no progress; restarting");
    redis_cli("CLIENT", "UNPAUSE");
    expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

TEST(a_stalled_reader_of_events_is_reported_and_waited_for)
{
    const char *port = free_port();
    struct buffer rows = {0};
    buffer_append_text(&rows, "id,name\n");
    for (int id = 0; id < 100; id++) /* their 4,950 events overfill a pipe */
        buffer_format(&rows, "%d,ana paz\n", id);
    struct process process = live_start(JACCARD, IMPATIENT, "--metrics", port);
    process_write(&process, test_keep_text(&rows));
    process_await_message(&process, "stalled: the reader of the events takes none");
    process_write(&process, "100,rui\n101,eva\n");
    await_page(port, "/metrics", test_format("doppel_lag_records{topology=\"%s\"} 2\n", live_name()));
    struct outcome killed = doppel("kill", live_name());
    ck_assert_int_eq(killed.status, 1);
    assert_contains(killed.err, "gave up waiting, since the reader of the events takes none");
    const char *metrics = http_get(port, "/metrics"),
               *age = test_format("doppel_commit_age_seconds{topology=\"%s\"} ", live_name());
    assert_contains(metrics, test_format("doppel_healthy{topology=\"%s\"} 0\n", live_name()));
    ck_assert(strtod(strstr(metrics, age) + strlen(age), NULL) > 2); /* as long as `kill` has waited */
    struct outcome outcome = expect_success(process_finish(&process));
    ck_assert_uint_eq(count_lines(outcome.out), 4950);
    assert_lacks(outcome.err, "restarting");
}

/* The watch looks at a stand-in for a bolt that holds the first batch, for ten times its patience. */
TEST_EACH(a_bolt_with_a_heartbeat_is_not_stalled_and_one_that_sleeps_or_loops_is, 3)
{
    struct process bolt = process_start(WORDS("sh", "-c", _i == 1 ? "read line" : "while :; do :; done"));
    struct topology topology;
    assert_ok(topology_load(&topology, "jaccard", &test_error));
    assert_ok(topology_set(&topology, "stall_after", "0.1", &test_error));
    struct run run = {.topology = &topology};
    wiring_plan(&run.wiring, &topology);
    run.shared = shared_status_new(&run.wiring);
    run.shared->meters[0].batch = 1;
    run.shared->meters[1].pid = bolt.pid;
    struct watch watch = {0};
    watch_begin(&watch, &run);
    int result = 0;
    for (int looks = 0; !result && (_i || looks < 100); looks++, usleep(10000)) {
        run.shared->meters[1].heartbeats += !_i;
        result = watch_look(&watch, &run, 0, &test_error);
    }
    ck_assert_int_eq(result, _i ? -1 : 0);
    ck_assert_str_eq(run.stall, _i ? "the blocking process makes no progress" : "");
    watch_end(&watch, &run);
    process_kill_family(&bolt);
    shared_status_free(run.shared);
    wiring_free(&run.wiring);
    topology_free(&topology);
}

TEST(a_stopped_process_is_continued_while_another_still_computes)
{
    struct process busy = process_start(WORDS("sh", "-c", "while :; do :; done"));
    struct process stopped = process_start(WORDS("sh", "-c", "kill -STOP $$"));
    struct topology topology;
    assert_ok(topology_load(&topology, "jaccard", &test_error));
    assert_ok(topology_set(&topology, "stall_after", "0.1", &test_error));
    struct run run = {.topology = &topology};
    wiring_plan(&run.wiring, &topology);
    run.shared = shared_status_new(&run.wiring);
    run.shared->meters[0].batch = 1;
    run.shared->meters[1].pid = busy.pid;
    run.shared->meters[2].pid = stopped.pid;
    struct watch watch = {0};
    watch_begin(&watch, &run);
    for (; process_is_running(stopped.pid); run.shared->meters[1].heartbeats++, usleep(POLL_MICROSECONDS))
        assert_ok(watch_look(&watch, &run, 0, &test_error));
    expect_success(process_finish(&stopped));
    watch_end(&watch, &run);
    process_kill_family(&busy);
    shared_status_free(run.shared);
    wiring_free(&run.wiring);
    topology_free(&topology);
}
