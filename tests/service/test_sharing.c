/* Many commands at once on one state. */
#include <signal.h>
#include <unistd.h>

#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define ASKERS 20

TEST_EACH(look_ups_at_once_all_answer_and_a_run_among_them_waits, 2)
{
    const char *flag = _i ? "--redis" : "--state", *home = _i ? own_redis_start(NULL).url : "state";
    write_text("monday.csv", "id,name\n1,ana paz\n2,rui luz\n");
    write_text("tuesday.csv", "id,name\n3,rui luz\n");
    doppel_ok("run", "monday.csv", "--topology", "jaccard", flag, home);
    struct process askers[ASKERS], run = {0};
    for (size_t i = 0; i < ASKERS; i++) {
        askers[i] = doppel_start("match", flag, home, "name=ana paz");
        if (i == ASKERS / 4)
            run = doppel_start("run", "tuesday.csv", "--topology", "jaccard", flag, home);
    }
    for (size_t i = 0; i < ASKERS; i++)
        assert_contains(expect_success(process_finish(&askers[i])).out, "{\"id\":\"1\"");
    expect_success(process_finish(&run));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "2,3\n");
}

static void await_info(const char *socket, const char *text)
{
    while (!strstr(process_output(WORDS("redis-cli", "-s", socket, "INFO")), text))
        usleep(POLL_MICROSECONDS);
}

/* A Redis that is told to stop waits for its replica, and answers meanwhile. The run no longer does. */
TEST(a_look_up_waits_for_a_run_that_is_ending)
{
    struct process run = live_start("--topology", "jaccard", "--state", "state");
    live_first_pair(&run);
    const char *socket = read_text("state/lock");
    process_output(WORDS("redis-cli", "-s", socket, "CONFIG", "SET", "shutdown-timeout", "600",
                         "repl-diskless-sync-delay", "600"));
    struct process replica = process_start(WORDS("redis-cli", "-s", socket, "--replica"));
    await_info(socket, "connected_slaves:1");
    process_write(&run, "3,rui luz\n4,rui luz\n");
    await_event(&run, "\"id_b\":\"4\"");
    kill(run.pid, SIGTERM);
    await_info(socket, "shutdown_in_milliseconds");

    struct process first = doppel_start("match", "--state", "state", "name=ana paz"),
                   second = doppel_start("match", "--state", "state", "name=rui luz");
    /* Whichever comes second says that it waits for its turn. */
    while (!strstr(test_format("%s%s", read_text(first.err_path), read_text(second.err_path)), "wait"))
        usleep(POLL_MICROSECONDS);
    process_kill_family(&replica);
    assert_contains(expect_success(process_finish(&first)).out, "{\"id\":\"1\"");
    assert_contains(expect_success(process_finish(&second)).out, "{\"id\":\"3\"");
    expect_success(process_finish(&run));
}

TEST(a_writer_of_the_last_release_is_still_noticed)
{
    const char *url = own_redis_start(NULL).url;
    struct process old =
        process_start(WORDS("redis-cli", "-s", "redis.sock", "SUBSCRIBE", "jaccard:writer:0"));
    process_read_line(&old);
    struct outcome outcome =
        doppel_with_input("id,name\n1,ana\n", "run", "-", "--topology", "jaccard", "--redis", url);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "another doppel is writing");
}
