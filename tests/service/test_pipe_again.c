/* A pipe with updates and deletions that is sent a second time. */
#include <signal.h>

#include "tests/formats/transcript.h"
#include "tests/support/live.h"
#include "tests/support/test.h"

#define CHANGING "-", "--state", "state", "--set", "on_repeated_id=update", "--set", "delete_when=op=delete"
#define PASSED_OVER "so they are passed over"

#define HEADER "id,op,name,cpf\n"
#define ANA(id, name) id ",," name ",529.982.247-25\n"
/* Record 1 is updated, and record 3 deleted and added again, before record 2 comes. */
#define CHANGES                                                                                              \
    ANA("1", "Ana Pas")                                                                                      \
    ANA("1", "Ana Paz") ANA("3", "Ana Paz") "3,delete,,\n" ANA("3", "Ana Paz") ANA("2", "Ana Paz")

static const char *send_pipe(const char *text)
{
    return expect_success(doppel_with_input(text, "run", CHANGING)).err;
}

static const char *verdicts(void)
{
    return test_format("%s%s", read_text("out/clusters.csv"), read_text("out/cpf.csv"));
}

/* The second is longer than what a spool usually holds. */
TEST_EACH(the_same_pipe_changes_no_cluster_id_and_no_verdict, 2)
{
    const char *blank_rows = text_repeated(test_format("%s\n", text_repeated(" ", 999)), _i ? 20000 : 0),
               *text = test_format(HEADER "%s" CHANGES, blank_rows);
    send_pipe(text);
    ck_assert_str_eq(read_text("out/clusters.csv"), "id,cluster_id,run\n1,1,1\n3,1,1\n2,1,1\n");
    const char *before = verdicts();
    assert_contains(send_pipe(text), "its first 6 rows already");
    ck_assert_str_eq(verdicts(), before);
}

TEST(updates_that_are_applied_again_change_no_cluster_id_and_no_verdict)
{
    for (int sent = 0; sent < 2; sent++) {
        expect_success(doppel_with_input(HEADER ANA("1", "Ana Pas") ANA("1", "Ana Paz") ANA("2", "Ana Paz"),
                                         "run", "-", "--state", "state", "--set", "on_repeated_id=update"));
        assert_contains(read_text("out/clusters.csv"), "\n2,1,");
        assert_contains(read_text("out/cpf.csv"), ",duplicate,1,");
    }
}

TEST(a_pipe_goes_on_from_where_a_crash_left_it)
{
    struct process process = live_start(CHANGING);
    process_write(&process, HEADER ANA("1", "Ana Pas"));
    await_event(&process, "\"id\":\"1\"");
    kill(process_await_child(process.pid, "doppel: spout"), SIGKILL);
    process_write(&process, ANA("1", "Ana Paz") ANA("2", "Ana Paz"));
    await_event(&process, "\"id\":\"2\"");
    process_kill_family(&process);

    process = live_start(CHANGING);
    process_write(&process, HEADER ANA("1", "Ana Pas") ANA("1", "Ana Paz") ANA("2", "Ana Paz"));
    process_await_message(&process, PASSED_OVER);
    kill(process_await_child(process.pid, "doppel: spout"), SIGKILL);
    process_write(&process, ANA("3", "Ana Paz"));
    assert_contains(expect_success(process_finish(&process)).err, "of 4 rows: 0 repeated");
    ck_assert_str_eq(read_text("out/clusters.csv"), "id,cluster_id,run\n1,1,1\n2,1,1\n3,1,1\n");
}

/* Each follows "1,,ana,x" and "1,,rui,x", and comes with the record that it must leave. */
static const char *const others[][2] = {
    {"id,op,name,city\n1,,ana,x\n", "1,ana,x"},
    {"id,op,name,city\n1,,ana,x\n1,,eva,x", "1,eva,x"},
    {"id,op,name,city\n1,,ana,x\n1,,rui,xy\n", "1,rui,xy"},
    {"id,op,city,name\n1,,ana,x\n1,,rui,x", "1,x,rui"},
};

TEST_EACH(a_pipe_that_only_begins_alike_is_applied_whole, COUNT_OF(others))
{
    send_pipe("id,op,name,city\n1,,ana,x\n1,,rui,x");
    assert_lacks(send_pipe(others[_i][0]), PASSED_OVER);
    ck_assert_str_eq(read_text("out/deduplicated.csv"), test_format("id,name,city\n%s\n", others[_i][1]));
}

TEST_EACH(the_same_pipe_is_applied_again_if_its_record_has_changed_since, 2)
{
    send_pipe(HEADER ANA("1", "Ana Paz"));
    write_text("other.csv", HEADER ANA("1", "Rui Luz"));
    if (_i)
        doppel_ok("run", "other.csv", "--state", "state", "--set", "on_repeated_id=update", "--set",
                  "delete_when=op=delete");
    else
        doppel_ok("forget", "1", "--state", "state");
    expect_success(doppel_with_input(HEADER ANA("1", "Ana Paz"), "run", CHANGING, "--readmit"));
    assert_contains(read_text("out/deduplicated.csv"), "Ana Paz");
}

TEST(a_live_pipe_is_not_held_until_it_is_as_long_as_the_last)
{
    send_pipe(HEADER CHANGES);
    struct process process = doppel_start("run", CHANGING, "--events");
    process_write(&process, HEADER ANA("4", "Ana Paz"));
    assert_contains(await_event(&process, "\"cpf\",\"id\":\"4\""), "duplicate");
    live_stop(&process);
}
