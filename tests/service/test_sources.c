/* The live sources of text: a growing file and a pipe. */
#include <signal.h>
#include <unistd.h>

#include "tests/formats/transcript.h"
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

TEST(a_followed_file_is_read_as_its_rows_come_whole_and_resumes)
{
    write_text("log.csv", "name,city\nana paz,natal\nana paz,na");
    struct process process = live_start(FOLLOW);
    append_text("log.csv", "tal\n");
    assert_contains(process_read_line(&process), "\"id_b\":\"log.csv:2\",\"score\":1");
    live_stop(&process);

    append_text("log.csv", "ana paz,natal\n");
    process = live_start(FOLLOW);
    await_event(&process, "\"id_b\":\"log.csv:3\"");
    live_stop(&process);
    ck_assert_uint_eq(count_lines(ids_of_pairs("out/pairs.csv")), 3);
}

static const char *const rotations[] = {
    "mv log.csv log.csv.1",
    "gzip <log.csv >log.csv-20240325.gz",
    "cp log.csv log.1.csv",
};

/* The last is a copy before the file is cut short, under a topology that runs but does not read. */
TEST_EACH(rows_that_were_rotated_away_before_they_were_read_are_not_lost, COUNT_OF(rotations))
{
    bool keeps_running = _i + 1 == COUNT_OF(rotations);
    write_text("log.csv", "name\nana\nana\n");
    struct process process = live_start(FOLLOW);
    process_read_line(&process);
    if (keeps_running) {
        doppel_ok("deactivate", live_name());
        doppel_ok("match", "--name", live_name(), "name=x"); /* the spout has heard */
    } else {
        live_stop(&process);
    }
    append_text("log.csv", "rui\n");
    process_output(WORDS("sh", "-c", rotations[_i]));
    write_text("log.csv", "name\neva\nrui\n");
    if (keeps_running)
        doppel_ok("activate", live_name());
    else
        process = live_start(FOLLOW);
    await_event(&process, "\"id_a\":\"log.csv:3\",\"id_b\":\"log.csv#2:2\"");
    const char *said = live_stop(&process).err;
    assert_contains(said, "records    5");
    assert_lacks(said, "warning");
}

TEST_EACH(rotated_rows_that_cannot_be_reached_are_named, 2)
{
    write_text("log.csv", "id,name\n1,ana\n2,ana\n");
    struct process process = live_start(FOLLOW);
    process_read_line(&process);
    live_stop(&process);
    if (_i)
        process_output(
            WORDS("sh", "-c", "cp log.csv log.csv.2; touch -d yesterday log.csv.2; echo id,name >log.csv.1"));
    write_text("log.csv", "id,name\n5,ana\n");
    process = live_start(FOLLOW);
    await_event(&process, "\"id_b\":\"5\"");
    assert_contains(live_stop(&process).err, _i ? "log.csv.1 is newer than" : "no rotated copy is beside it");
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
    assert_contains(live_stop(&process).err, "records    5\n");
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
    assert_contains(live_stop(&process).err, "records    5\n");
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

TEST(a_followed_file_is_waited_for)
{
    struct process process = live_start(FOLLOW);
    process_await_message(&process, "log.csv is not there yet; waiting for it");
    write_text("log.csv", "id,name\n1,ana\n2,ana\n");
    await_event(&process, "\"id_b\":\"2\"");
    live_stop(&process);
}

#define OVERLONG "it is longer than the limit of 4 MB; only its start is kept"

/* The longer one does not fit in the spool. */
TEST_EACH(an_overlong_line_on_a_pipe_costs_one_row, 2)
{
    struct process process = live_start("-", "--topology", "jaccard");
    live_first_pair(&process);
    process_write(&process,
                  test_format("3,%s\r\n4,ana paz\r\n5\r\n", text_repeated("ana,", _i ? 5 << 20 : 1 << 20)));
    await_event(&process, "\"id_b\":\"4\"");
    assert_contains(expect_success(process_finish(&process)).err, "of 5 rows: 0 repeated, 2 rejected");
    assert_contains(read_text("out/rejects.csv"), "\n4," OVERLONG ",\"3,ana,ana,");
    assert_contains(read_text("out/rejects.csv"), "\n6,\"it has 1 cell");
    ck_assert_uint_lt(strlen(read_text("out/rejects.csv")), 2000);
}

TEST(the_rest_of_an_overlong_line_is_no_row_even_after_a_restart)
{
    write_text("log.csv", test_format("id,name\n1,ana\n2,ana\n3,%s", text_repeated("x", 5 << 20)));
    const char *port = free_port();
    struct process process = live_start(FOLLOW, "--metrics", port);
    await_event(&process, "\"id_b\":\"2\"");
    await_metric(port, "source_lag_bytes", 0);
    doppel_ok("deactivate", live_name());
    doppel_ok("match", "--name", live_name(), "name=x"); /* the spout has heard */
    append_text("log.csv", "9,ana\n4,ana\n");
    await_metric(port, "source_lag_bytes", 12);
    live_stop(&process);

    process = live_start(FOLLOW);
    await_event(&process, "\"id_b\":\"4\"");
    assert_contains(live_stop(&process).err, "of 4 rows: 0 repeated, 1 rejected");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,4\n2,4\n");
    assert_contains(read_text("out/rejects.csv"), "\n4," OVERLONG ",\"3,xxx");
}

TEST(gigabytes_of_blank_lines_do_not_hold_off_a_request_to_stop)
{
    struct bytes first = bytes_gzipped(bytes_of("id,name\n1,ana\n2,ana\n")),
                 blanks = bytes_gzipped(bytes_of(text_repeated("\n", 16 << 20))),
                 last = bytes_gzipped(bytes_of("3,ana\n"));
    FILE *file = fopen("in.gz", "w");
    fwrite(first.at, first.size, 1, file);
    for (int i = 0; i < 1000; i++)
        fwrite(blanks.at, blanks.size, 1, file);
    fwrite(last.at, last.size, 1, file);
    ck_assert(!fclose(file));
    struct process process = live_start("in.gz", "--topology", "jaccard");
    await_event(&process, "\"id_b\":\"2\"");
    live_stop(&process);
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n");
}
