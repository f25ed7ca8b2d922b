/* State folders that would not give back what was stored. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/test.h"

#define JACCARD "-", "--topology", "jaccard"
#define BASE "state/appendonlydir/appendonly.aof.1.base.rdb"
#define COMMANDS "state/appendonlydir/appendonly.aof.1.incr.aof"

static const char *shell(const char *command)
{
    return process_output(WORDS("sh", "-c", command));
}

static void make_state(void)
{
    expect_success(
        doppel_with_input("id,name\n1,ana paz\n2,ana paz\n9,rui\n", "run", JACCARD, "--state", "state"));
}

static struct outcome add_third(void)
{
    return doppel_with_input("id,name\n3,ana paz\n", "run", JACCARD, "--state", "state");
}

/* Returns the message, which a command that only reads must give too. */
static const char *expect_refusal(const char *cause)
{
    assert_contains(doppel("match", "--state", "state", "name=ana").err, cause);
    struct outcome outcome = add_third();
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, cause);
    return outcome.err;
}

static void expect_whole(void)
{
    expect_success(add_third());
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

static void follow_repair(const char *message)
{
    assert_contains(message, "in that folder with: ");
    shell(test_format("cd state && %s", strstr(message, "with: ") + strlen("with: ")));
}

/* As it was first written, after a rewrite, restored from a backup, and from a release that kept no note. */
TEST_EACH(a_lost_manifest_is_refused_with_a_repair_that_works, 4)
{
    make_state();
    if (_i == 1)
        doppel_ok("forget", "9", "--state", "state");
    if (_i == 2) {
        doppel_ok("backup", "--state", "state", "copy");
        shell("rm -r state && mv copy state");
        doppel_ok("match", "--state", "state", "name=ana");
    }
    shell(_i == 3 ? "rm state/synced.json state/*/*.manifest" : "rm state/*/*.manifest");
    follow_repair(expect_refusal("has lost its manifest"));
    expect_whole();
}

static const char *const losses[] = {"rm -r state/appendonlydir", "truncate -s 0 " COMMANDS};

TEST_EACH(a_state_knows_that_it_had_records, COUNT_OF(losses))
{
    make_state();
    shell(losses[_i]);
    expect_refusal("it had stored 3 records, and Redis's files give back 0");
    shell("rm state/synced.json");
    expect_success(add_third());
}

TEST(a_backup_knows_that_it_had_records)
{
    make_state();
    doppel_ok("backup", "--state", "state", "copy");
    shell("rm -r state && mv copy state && rm state/appendonly.aof");
    expect_refusal("it had stored 3 records");
}

TEST(a_zero_filled_tail_is_refused_with_a_repair_that_works)
{
    make_state();
    shell("printf '*1\\r\\n$5\\r\\nMULTI\\r\\n' >>" COMMANDS " && truncate -s +10000 " COMMANDS);
    follow_repair(expect_refusal("ends in 10,000 zero bytes"));
    expect_whole();
}

/* The folder is as a power cut leaves it: the last run's commands end early, and its note was not written. */
TEST_EACH(a_commit_that_was_cut_anywhere_is_gone_at_every_later_opening, 12)
{
    make_state();
    shell("cp state/synced.json before.json");
    expect_success(add_third());
    shell(test_format("cp before.json state/synced.json &&"
                      "at=$(grep -abo '3,ana paz' " COMMANDS " | head -1 | cut -d: -f1) &&"
                      "truncate -s $((at + %d)) " COMMANDS,
                      5 + 23 * _i));
    expect_success(doppel_with_input("id,name\n3,ana paz\n4,rui\n", "run", JACCARD, "--state", "state"));
    doppel_ok("report", "--state", "state", "--csv", "--out", "later");
    ck_assert_str_eq(ids_of_pairs("later/pairs.csv"), "1,2\n1,3\n2,3\n9,4\n");
}

/* The stand-in for Redis 6 is one that looks for its files elsewhere. */
TEST(a_redis_that_would_ignore_the_files_is_refused)
{
    make_state();
    write_text("older-redis", "#!/bin/sh\nexec redis-server \"$@\" --appenddirname other\n");
    ck_assert(!chmod("older-redis", 0700));
    setenv("DOPPEL_REDIS_SERVER", test_keep(realpath("older-redis", NULL)), 1);
    expect_refusal("was written by Redis 7 or later");
    unsetenv("DOPPEL_REDIS_SERVER");
    expect_whole();
}

/* The first bytes of what those servers write, with a format number that none has reached. */
static const char *const newer[][2] = {
    {"REDIS0099\xfa\x09redis-ver\x05"
     "8.8.0",
     "written by Redis 8.8.0,"},
    {"VALKEY999\xfa\x0avalkey-ver\x05"
     "9.1.0",
     "written by Valkey 9.1.0,"},
};

TEST_EACH(a_folder_from_a_newer_server_is_explained, COUNT_OF(newer))
{
    make_state();
    write_text(BASE, newer[_i][0]);
    assert_lacks(expect_refusal(newer[_i][1]), "redis-check-aof");
}

TEST(a_killed_backup_leaves_no_copy_of_the_records)
{
    struct process process = live_start(JACCARD, "--state", "state");
    live_first_pair(&process);
    const char *redis = test_format("redis-cli -s %s", read_text("state/lock"));
    shell(test_format("%s CONFIG SET rdb-key-save-delay 100000", redis));
    struct process backup = doppel_start("backup", "--state", "state", "copy");
    pid_t saver = process_await_child(process_await_child(process.pid, "redis-server"), "redis-rdb");
    process_kill_family(&backup);
    process_await_end(saver);
    ck_assert_str_eq(
        shell("find state copy -type f ! -path 'state/appendonlydir/*' ! -name lock ! -name 'synced.json*'"),
        "");
    expect_success(process_finish(&process));
}

/* Only root can give a folder away, so for anyone else the state is simply their own. */
TEST(commands_leave_a_state_to_its_owner)
{
    make_state();
    const char *owner = geteuid() ? test_format("%u", geteuid()) : "65534";
    shell(test_format("chown %s state", owner)); /* and its files are those that root left there */
    doppel_ok("forget", "9", "--state", "state");
    doppel_ok("backup", "--state", "state", "copy");
    expect_whole();
    struct process process = live_start(JACCARD, "--state", "state");
    live_first_pair(&process);
    process_kill_family(&process);
    ck_assert_str_eq(shell(test_format("find state ! -uid %s", owner)), "");
}
