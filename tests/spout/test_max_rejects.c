#include <signal.h>

#include "tests/support/live.h"
#include "tests/support/test.h"

/* Two of its eight rows are rejected. */
#define ROWS "id,name\n1,ana\n2,ana\n3\n4,rui\n5,eva\n,gil\n7,ivo\n8,ada\n"
#define RUN(...) doppel("run", "--topology", "jaccard", __VA_ARGS__)

static const struct {
    const char *limit;
    int status;
} limits[] = {{"2", 0}, {"1", 2}, {"0", 2}, {"25%", 0}, {"24.99%", 2}, {"0%", 2}, {"100%", 0}};

TEST_EACH(a_run_past_the_limit_writes_its_results_and_fails, COUNT_OF(limits))
{
    write_text("in.csv", ROWS);
    struct outcome outcome = RUN("in.csv", "--max-rejects", limits[_i].limit);
    ck_assert_int_eq(outcome.status, limits[_i].status);
    if (outcome.status)
        assert_contains(outcome.err, test_format("2 of 8, and --max-rejects allows %s;", limits[_i].limit));
    ck_assert_uint_eq(count_lines(read_text("out/rejects.csv")), 3);
    assert_contains(read_text("out/pairs.csv"), "\n1,2,");
}

static const char *const nonsense[] = {"-1", "1.5", "%", ".%", "101%", "1.2.3%", "5%%", "nan%", "some"};

TEST_EACH(what_is_no_limit_is_refused, COUNT_OF(nonsense))
{
    struct outcome outcome = RUN("in.csv", "--set", test_format("max_rejects=%s", nonsense[_i]));
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "is not a limit");
}

#define STRICTLY "--max-rejects", "0", "--state", "state"

TEST(a_retry_fails_until_the_file_is_mended_and_other_files_are_not_blamed)
{
    write_text("monday.csv", ROWS);
    write_text("tuesday.csv", "id,name\n9,leo\n");
    ck_assert_int_eq(RUN("monday.csv", STRICTLY).status, 2);
    assert_contains(RUN("monday.csv", "tuesday.csv", STRICTLY).err, "rejected rows: 2 of 9,");
    expect_success(RUN("tuesday.csv", STRICTLY));
    write_text("monday.csv", "id,name\n3,bia\n6,gil\n");
    expect_success(RUN("monday.csv", STRICTLY));
    expect_success(RUN("monday.csv", STRICTLY));
}

TEST(the_count_outlasts_a_crash)
{
    struct process process = live_start("-", "--topology", "jaccard", "--max-rejects", "1");
    process_write(&process, "id,name\n0\n1,ana\n2,ana\n");
    await_event(&process, "\"id_b\":\"2\"");
    kill(process_await_child(process.pid, "doppel: spout"), SIGKILL);
    process_write(&process, "3\n");
    struct outcome outcome = process_finish(&process);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "rejected rows: 2 of 4,");
}

TEST(a_state_does_not_remember_the_limit)
{
    write_text("in.csv", "id,name\n1,Ana\n");
    doppel_ok("run", "in.csv", "--state", "state", "--max-rejects", "0");
    write_text("in.csv", "id,name\n2,Rui\n3,Eva,Gil\n");
    assert_contains(doppel_ok("run", "in.csv", "--state", "state").err, "1 rejected");
}
