/* Storm's verbs, the metrics and the logs. */
#include <jansson.h>
#include <signal.h>
#include <sys/stat.h>

#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define JACCARD "-", "--topology", "jaccard"

TEST(list_and_monitor_show_a_running_topology)
{
    struct process process = live_start(JACCARD);
    live_first_pair(&process);
    assert_contains(doppel_ok("list").out, test_format("%-16s %8d  active", live_name(), process.pid));
    kill(process_await_child(process.pid, "doppel: prefix"), SIGKILL);
    process_write(&process, "3,ana\n");
    await_event(&process, "\"id_b\":\"3\"");

    const char *table =
        doppel_ok("monitor", test_format("%d", process.pid), "--count", "2", "--interval", "0.05").out;
    assert_contains(table, "is active: 3 records, 3 pairs, 1 restarts\n");
    assert_contains(table, "in/s    latency  capacity  restarts    memory\n");
    assert_contains(
        table, "\nprefix                    3              3           0                   0%         1 ");
    assert_contains(table, "\nredis ");
    expect_success(process_finish(&process));
    assert_lacks(doppel_ok("list", "--json").out, live_name());
    assert_contains(doppel("kill", live_name()).err, "is running; `doppel list`");
}

TEST(a_deactivated_topology_reads_nothing_but_answers)
{
    struct process process = live_start(JACCARD);
    live_first_pair(&process);
    assert_contains(doppel_ok("deactivate", live_name()).err, "is inactive");
    process_write(&process, "3,rui luz\n4,rui luz\n");
    for (int asked = 0; asked < 3; asked++)
        ck_assert_str_eq(doppel_ok("match", "--name", live_name(), "name=rui luz").out, "");
    doppel_ok("activate", live_name());
    await_event(&process, "\"id_b\":\"4\"");
    ck_assert_uint_eq(count_lines(doppel_ok("match", "--name", live_name(), "name=rui luz").out), 2);
    expect_success(process_finish(&process));
}

TEST(kill_drains_and_returns_once_the_results_are_written)
{
    struct process process = live_start(JACCARD, "--state", "state");
    live_first_pair(&process);
    doppel_ok("deactivate", "--state", "state");
    doppel_ok("kill", "--state", "./state/");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n");
    expect_success(process_finish(&process));
}

TEST(metrics_and_health_are_served_on_loopback)
{
    const char *port = free_port();
    struct process process = live_start(JACCARD, "--metrics", port);
    live_first_pair(&process);
    const char *metrics = http_get(port, "/metrics");
    assert_contains(
        metrics, test_format("# TYPE doppel_records_total counter\ndoppel_records_total{topology=\"%s\"} 2\n",
                             live_name()));
    assert_contains(
        metrics, test_format("doppel_tuples_out_total{topology=\"%s\",process=\"suffix\"} 1\n", live_name()));
    ck_assert_str_eq(http_get(port, "/healthz"), "active\n200");
    assert_contains(http_get(port, "/other"), "\n404");
    assert_contains(process_output(WORDS("curl", "-si", "--noproxy", "*", "-XPOST",
                                         test_format("http://127.0.0.1:%s/metrics", port))),
                    "Allow: GET, HEAD\r\n");
    assert_contains(read_text("/proc/net/tcp"),
                    test_format("0100007F:%04lX 00000000:0000 0A", strtol(port, NULL, 10)));

    struct outcome second = doppel_with_input("id,name\n", "run", JACCARD, "--metrics", port);
    ck_assert_int_eq(second.status, 2);
    assert_contains(second.err, "cannot listen on 127.0.0.1:");
    expect_success(process_finish(&process));
}

TEST(a_live_run_logs_and_counts_its_rejected_rows_as_they_come)
{
    const char *port = free_port();
    struct process process = live_start(JACCARD, "--metrics", port);
    live_first_pair(&process);
    for (int row = 0; row < 8; row++)
        process_write(&process, "9,secret,x\n");
    await_metric(port, "rejected_rows_total", 8);
    process_await_message(&process, "stdin:4: row rejected: it has 3 cells");
    const char *log = live_stop(&process).err;
    assert_contains(log, "more rows rejected: 3;");
    assert_lacks(log, "secret");
}

TEST(sighup_drains_the_run_and_fails_so_that_systemd_starts_it_again)
{
    signal(SIGHUP, SIG_DFL);
    struct process process = live_start(JACCARD);
    live_first_pair(&process);
    kill(process.pid, SIGHUP);
    process_await_message(&process, "stopped by SIGHUP");
    ck_assert_int_eq(process_finish(&process).status, 1);
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n");
}

TEST(json_logs_have_time_level_and_component_and_no_record)
{
    write_text("in\".csv", "id,name\n1,ana secret\n1,rui secret\n");
    char *log = NULL;
    for (int run = 0; run < 2; run++)
        log = doppel_ok("run", "in\".csv", "--state", "state", "--log-format", "json").err;
    assert_lacks(log, "secret");
    assert_contains(log,
                    "\"level\":\"info\",\"component\":\"spout\",\"message\":\"in\\\".csv: the state has");
    assert_contains(log, "\"level\":\"warning\",\"component\":\"supervisor\"");
    for (const char *line; (line = strsep(&log, "\n")) && *line;) {
        json_t *entry = json_loads(line, 0, NULL);
        ck_assert_msg(json_string_length(json_object_get(entry, "time")) ==
                          strlen("2026-01-31T08:00:00.000Z"),
                      "%s", line);
        json_decref(entry);
    }
}

TEST(text_logs_keep_to_their_level)
{
    const char *log = expect_success(doppel_with_input("id,name\n1,ana\n1,rui\n", "run", JACCARD,
                                                       "--log-format", "text", "--set", "log_level=warning"))
                          .err;
    ck_assert_uint_eq(count_lines(log), 2);
    assert_contains(log, "Z warning spout: stdin:3: row rejected");
    assert_contains(log, "Z warning supervisor: a row was rejected");
}

TEST(the_state_and_the_sockets_are_for_their_owner_alone)
{
    umask(0);
    struct process process = live_start(JACCARD, "--state", "state");
    live_first_pair(&process);
    ck_assert_str_eq(process_output(WORDS("find", "state", "-perm", "/077")), "");
    ck_assert_uint_eq(
        count_lines(process_output(WORDS("find", ".", "-name", "doppel-run-*", "-perm", "700"))), 1);
    expect_success(process_finish(&process));
}

TEST(kill_fails_if_the_run_does)
{
    struct process process = live_start(JACCARD);
    live_first_pair(&process);
    ck_assert(!remove("out"));
    struct outcome outcome = doppel("kill", live_name());
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "cannot write out/");
    process_finish(&process);
}

/* U+009B begins a terminal's commands, as ESC [ does. */
TEST(no_command_prints_a_control_character_of_the_input)
{
    write_text("people.csv", "id,name\xc2\x9b,city\n"
                             "\xc2\x9b"
                             "1,ana paz\xc2\x80\x7f,natal\n2,ana paz\xc2\x9f\xc2\xa1,natal\n");
    const struct outcome outcomes[] = {
        doppel_ok("run", "people.csv", "--state", "state", "--events", "--verbose"),
        doppel_ok("match", "--state", "state", "name\xc2\x9b=ana paz", "city=natal"),
        doppel_ok("explain", "--state", "state", test_format("\xc2\x9b%d", 1), "2"),
        doppel_ok("init", "people.csv"),
        doppel("run", "people.csv", "--ignore", "other"),
    };
    const char *const controls[] = {"\xc2\x9b", "\xc2\x80", "\xc2\x9f", "\x7f"};
    for (size_t i = 0; i < COUNT_OF(outcomes); i++)
        for (size_t j = 0; j < COUNT_OF(controls); j++)
            assert_lacks(test_format("%s%s", outcomes[i].out, outcomes[i].err), controls[j]);
    assert_contains(outcomes[0].out, "\"id_a\":\"\\u009B1\"");
    assert_contains(outcomes[1].out, "ana paz\\u0080\\u007F\"");
    assert_contains(outcomes[1].out, "ana paz\\u009F\xc2\xa1\"");
}
