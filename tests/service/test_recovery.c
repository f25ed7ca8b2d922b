/* Processes and Redis servers that die or go away under a live pipe, whose rows cannot be read again. */
#include <signal.h>
#include <unistd.h>

#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define JACCARD "-", "--topology", "jaccard"

static const char *const victims[] = {"doppel: spout", "doppel: pairs", "doppel: committer", "redis-server"};

TEST_EACH(rows_in_flight_outlast_the_death_of_any_process, COUNT_OF(victims))
{
    struct process process = live_start(JACCARD, "--state", "state");
    live_first_pair(&process);
    pid_t victim = process_await_child(process.pid, victims[_i]);
    kill(victim, SIGSTOP);
    process_write(&process, "3,ana paz\n4,rui\n");
    kill(victim, SIGKILL);
    process_write(&process, "5,rui\n");
    await_event(&process, "\"id_b\":\"5\"");
    assert_contains(expect_success(process_finish(&process)).err, "restarting from the last commit");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n4,5\n");
}

TEST(a_process_that_keeps_dying_ends_the_run)
{
    struct process process = live_start(JACCARD, "--set", "restarts=2");
    live_first_pair(&process);
    for (int death = 0; death < 3; death++) {
        pid_t victim = process_await_child(process.pid, "doppel: length");
        kill(victim, SIGKILL);
        process_await_end(victim);
    }
    process_await_end(process.pid);
    struct outcome outcome = process_finish(&process);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "gave up restarting: the length process died");
}

static struct process lose_redis(const char *patience)
{
    struct own_redis redis = own_redis_start(NULL);
    struct process process = live_start(JACCARD, "--redis", redis.url, "--set", patience);
    live_first_pair(&process);
    own_redis_kill(&redis);
    process_write(&process, "3,ana paz\n");
    return process;
}

TEST(the_users_redis_going_away_is_a_pause)
{
    struct process process = lose_redis("redis_patience=200");
    process_await_message(&process, "waiting up to 200 s");
    assert_contains(doppel_ok("monitor", live_name(), "--count", "1").out, "is recovering");
    own_redis_start(NULL);
    expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

TEST(a_redis_that_stays_away_is_an_error)
{
    struct process process = lose_redis("redis_patience=0");
    struct outcome outcome = process_finish(&process);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "gave up waiting for Redis");
}

TEST(a_redis_that_comes_back_empty_is_an_error)
{
    struct process process = lose_redis("redis_patience=200");
    own_redis_start(WORDS("--appendonly", "no"));
    struct outcome outcome = process_finish(&process);
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "came back without all that was committed");
}

static const char *clean_pairs(void)
{
    doppel_ok("generate", "--originals", "9000", "--duplicates", "1000", "--out", "in.csv");
    doppel_ok("run", "in.csv", "--topology", "jaccard", "--out", "clean");
    return read_text("clean/pairs.csv");
}

TEST(a_redis_out_of_memory_is_an_error_and_the_run_resumes)
{
    const char *expected = clean_pairs(), *url = own_redis_start(WORDS("--maxmemory", "2500kb")).url;
    struct outcome outcome =
        doppel("run", "in.csv", "--topology", "jaccard", "--redis", url, "--set", "batch_size=200");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "out of memory");
    redis_cli("CONFIG", "SET", "maxmemory", "0");
    doppel_ok("run", "in.csv", "--topology", "jaccard", "--redis", url);
    assert_same_lines(read_text("out/pairs.csv"), expected);
}

/* A limit on the size of files fails a write as a full disk does. */
TEST(a_full_disk_is_an_error_and_the_run_resumes)
{
    const char *expected = clean_pairs();
    struct outcome outcome = process_run(
        NULL, WORDS("sh", "-c", "trap '' XFSZ; ulimit -f 1000; exec \"$0\" \"$@\"", program_path(), "run",
                    "in.csv", "--topology", "jaccard", "--state", "state", "--set", "batch_size=200"));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "cannot write to its disk; make room");
    doppel_ok("run", "in.csv", "--topology", "jaccard", "--state", "state");
    assert_same_lines(read_text("out/pairs.csv"), expected);
}

/* As docs/operations/lasting-state.md has it. */
TEST(a_backup_of_a_running_topology_restores)
{
    struct process process = live_start(JACCARD, "--state", "state");
    live_first_pair(&process);
    doppel_ok("backup", "--state", "state", "copy");
    process_write(&process, "3,ana paz\n");
    expect_success(process_finish(&process));

    expect_success(
        doppel_with_input("id,name\n4,ana paz\n", "run", JACCARD, "--name", live_name(), "--state", "copy"));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,4\n2,4\n");
    assert_contains(doppel("backup", "--state", "state", "copy").err, "exists already");
}

TEST(a_redis_that_closes_idle_connections_causes_no_restart)
{
    struct process process = live_start(JACCARD, "--redis", own_redis_start(NULL).url);
    live_first_pair(&process);
    doppel_ok("deactivate", live_name());
    doppel_ok("match", "--name", live_name(), "name=ana"); /* nothing is under way after this */
    redis_cli("CLIENT", "KILL", "TYPE", "normal");
    ck_assert_uint_eq(count_lines(doppel_ok("match", "--name", live_name(), "name=ana").out), 2);
    doppel_ok("activate", live_name());
    process_write(&process, "3,ana paz\n");
    assert_lacks(expect_success(process_finish(&process)).err, "restarting");
}

TEST(an_idle_topology_notices_that_its_redis_has_gone)
{
    struct own_redis redis = own_redis_start(NULL);
    struct process process = live_start(JACCARD, "--redis", redis.url, "--set", "redis_patience=0");
    live_first_pair(&process);
    doppel_ok("deactivate", live_name());
    own_redis_kill(&redis);
    process_await_end(process.pid);
    ck_assert_int_eq(process_finish(&process).status, 1);
}
