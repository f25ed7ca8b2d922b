/* The life of a topology's processes. */
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <pty.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/test.h"

#define LIVE "run", "-", "--topology", "jaccard", "--events"

static size_t count_scratch_folders(void)
{
    glob_t found;
    size_t count = glob("doppel-run-*", 0, NULL, &found) ? 0 : found.gl_pathc;
    globfree(&found);
    return count;
}

TEST(each_node_is_a_process_with_its_name_in_ps)
{
    static const char *const roles[] = {"spout",    "blocking", "pairs",  "length",
                                        "prefix/1", "prefix/2", "suffix", "committer"};
    struct process process = doppel_start(LIVE, "--set", "prefix.parallelism=2");
    live_first_pair(&process);
    for (size_t i = 0; i < COUNT_OF(roles); i++)
        process_await_child(process.pid, test_format("doppel: %s [jaccard]", roles[i]));
    process_await_child(process.pid, "redis-server");
    pid_t children[MOST_CHILDREN];
    size_t count = process_children(process.pid, children);
    ck_assert_uint_eq(count_scratch_folders(), 1);

    expect_success(process_finish(&process));
    for (size_t i = 0; i < count; i++)
        ck_assert(!process_is_running(children[i]));
    ck_assert_uint_eq(count_scratch_folders(), 0);
}

TEST_EACH(ctrl_c_and_sigterm_drain_and_write_results, 2)
{
    struct process process = doppel_start(LIVE);
    live_first_pair(&process);
    process_write(&process, "3,ana paz\n4,ana p");
    assert_contains(process_read_line(&process), "\"id_b\":\"3\"");
    kill(-process.pid, _i ? SIGTERM : SIGINT);
    process_await_end(process.pid); /* with its input still open */
    struct outcome outcome = expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
    assert_contains(outcome.err, "stdin:5: the run stopped before this row had come whole");
    ck_assert_uint_eq(count_scratch_folders(), 0);
}

TEST(children_die_with_the_supervisor_and_tidy_up)
{
    struct process process = doppel_start(LIVE);
    live_first_pair(&process);
    pid_t children[MOST_CHILDREN];
    size_t count = process_children(process.pid, children);
    kill(process.pid, SIGKILL);
    for (size_t i = 0; i < count; i++)
        process_await_end(children[i]);
    process_finish(&process);
    ck_assert_uint_eq(count_scratch_folders(), 0);
}

TEST(the_next_run_sweeps_up_after_one_that_was_killed_whole)
{
    struct process process = doppel_start(LIVE);
    live_first_pair(&process);
    process_kill_family(&process);
    ck_assert_uint_eq(count_scratch_folders(), 1);
    expect_success(doppel_with_input("id,name\n", LIVE));
    ck_assert_uint_eq(count_scratch_folders(), 0);
}

TEST(losing_a_redis_that_keeps_nothing_is_a_clear_failure)
{
    struct process process = doppel_start(LIVE);
    live_first_pair(&process);
    kill(process_await_child(process.pid, "redis-server"), SIGKILL);
    process_await_end(process.pid);
    struct outcome outcome = process_finish(&process);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "with --state DIR a run survives that");
    ck_assert_uint_eq(count_scratch_folders(), 0);
}

TEST(a_missing_redis_server_is_named)
{
    setenv("PATH", "/nonexistent", 1);
    struct outcome outcome = doppel_with_input("id,name\n", LIVE);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "apt-get install redis-server");
}

TEST(a_reader_of_events_that_goes_away_ends_the_run)
{
    struct process process = doppel_start(LIVE);
    live_first_pair(&process);
    ck_assert_ptr_nonnull(freopen("/dev/null", "r", process.out));
    process_write(&process, "3,ana paz\n");
    process_await_end(process.pid);
    struct outcome outcome = process_finish(&process);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "cannot print the events");
}

TEST(a_temporary_folder_too_long_for_a_socket_is_passed_over)
{
    const char *folder = test_format("%s/%0100d", getenv("TMPDIR"), 0);
    ck_assert(!mkdir(folder, 0700) && !setenv("TMPDIR", folder, 1) && !unsetenv("XDG_RUNTIME_DIR"));
    ck_assert_uint_eq(count_lines(expect_success(doppel_with_input("id,name\n1,ana\n2,ana\n", LIVE)).out), 1);
}

/* Starts a run that prints its events, with a terminal as its standard error. */
static struct process start_on_terminal(const char *input, int *terminal)
{
    int screen;
    char name[64];
    ck_assert(!openpty(terminal, &screen, name, NULL, NULL));
    return process_start(WORDS("sh", "-c",
                               "exec \"$0\" run \"$1\" --topology jaccard --events --encoding utf-8 2>\"$2\"",
                               program_path(), input, name));
}

static const char *read_terminal_until(int terminal, const char *text)
{
    struct buffer shown = {0};
    while (!strstr(buffer_text(&shown), text)) {
        ssize_t got = read(terminal, buffer_reserve(&shown, 256), 256);
        ck_assert_int_gt(got, 0);
        shown.size += (size_t)got;
    }
    return test_keep_text(&shown);
}

TEST(a_terminal_gets_a_progress_line)
{
    int terminal;
    struct process process = start_on_terminal("-", &terminal);
    live_first_pair(&process);
    assert_contains(read_terminal_until(terminal, " a second, 1 pairs\033[K"), "\r2 records, ");
    expect_success(process_finish(&process));
}

/* The events of these rows overfill a pipe, so the run lasts until the test reads them. */
TEST(a_file_gets_a_bar_on_the_terminal)
{
    struct buffer rows = {0};
    buffer_format(&rows, "id,name\n");
    for (int i = 0; i < 100; i++)
        buffer_format(&rows, "%d,ana paz\n", i);
    write_text("rows.csv", test_keep_text(&rows));
    int terminal;
    struct process process = start_on_terminal("rows.csv", &terminal);
    const char *shown = read_terminal_until(terminal, " records, ");
    ck_assert_msg(!fnmatch("*\r\\[??????????] [0-9]*% *", shown, 0), "there is no bar in %s", shown);
    expect_success(process_finish(&process));
}
