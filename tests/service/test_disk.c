/* What a state folder keeps of data that has been removed. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/live.h"
#include "tests/support/test.h"

#define UPDATING "-", "--topology", "jaccard", "--state", "state", "--set", "on_repeated_id=update"

/* A file that goes while grep reads the folder leaves the answer open. */
static bool is_on_disk(const char *text)
{
    return process_run(NULL, WORDS("grep", "-rqs", text, "state")).status != 1;
}

static void replace_a_record(struct process *process)
{
    process_write(process, "id,name\n1,quixote\n2,quixote\n");
    await_event(process, "\"id_b\":\"2\"");
    ck_assert(is_on_disk("quixote"));
    process_write(process, "1,sancho\n2,sancho\n");
    await_event(process, "\"id_b\":\"2\"");
}

static void await_erasure(void)
{
    while (is_on_disk("quixote"))
        usleep(10 * POLL_MICROSECONDS);
}

TEST(a_replaced_record_leaves_the_disk_while_the_run_goes_on)
{
    struct process process = live_start(UPDATING, "--set", "erase_within=0.1");
    replace_a_record(&process);
    await_erasure();
    ck_assert(is_on_disk("sancho"));
    expect_success(process_finish(&process));
}

TEST(a_replaced_record_does_not_outlast_its_run)
{
    struct process process = live_start(UPDATING);
    replace_a_record(&process);
    expect_success(process_finish(&process));
    ck_assert(!is_on_disk("quixote"));
    const char *files = process_output(WORDS("ls", "state/appendonlydir"));
    expect_success(doppel_with_input("id,name\n3,rui\n", "run", UPDATING, "--name", live_name()));
    ck_assert_str_eq(process_output(WORDS("ls", "state/appendonlydir")), files); /* nothing more is owed */
}

TEST(the_next_run_erases_what_a_killed_one_left)
{
    struct process process = live_start(UPDATING);
    process_write(&process, "id,name\n8,eva\n9,eva\n");
    await_event(&process, "\"id_b\":\"9\"");
    process_write(&process, "9,quixote\n9,eva\n");
    await_event(&process, "\"id_b\":\"9\"");
    process_kill_family(&process);
    ck_assert(is_on_disk("quixote"));
    process = live_start(UPDATING);
    process_write(&process, "id,name\n3,rui\n");
    await_erasure();
    expect_success(process_finish(&process));
}

/* 20 MB pass through a state that never holds more than 50 KB. */
TEST(the_append_only_file_follows_the_live_data)
{
    struct process process = live_start(UPDATING, "--ignore", "note");
    process_write(&process, "id,name,note\n");
    for (int row = 0; row < 2000; row++)
        process_write(&process, test_format("%d,name%d,%010000d\n", row % 5, row % 5, row));
    process_write(&process, "a,ana,\nb,ana,\n");
    await_event(&process, "\"id_b\":\"b\"");
    while (strtol(process_run(NULL, WORDS("du", "-sb", "state")).out, NULL, 10) > 10000000)
        usleep(10 * POLL_MICROSECONDS);
    ck_assert(process_is_running(process.pid));
    expect_success(process_finish(&process));
}
