/* What `doppel submit` refuses before it needs Java. tests/cluster has the rest. */
#include <stdlib.h>

#include "common/base/file.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

/* Nothing connects to it before these refusals. */
#define REDIS "--redis", "redis://127.0.0.1:1"

static void make_empty_storm(void)
{
    assert_ok(folder_create("storm/lib", 0777, &test_error));
    write_text("storm/lib/storm-client-2.8.2.jar", "");
    write_text("doppel.jar", "");
}

static const struct {
    const char *words[10], *message;
} refusals[] = {
    {{"dedup", "a.csv"}, "name one with --redis URL"},
    {{"dedup", "a.csv", "--set", "state=registry"}, "name one with --redis URL"},
    {{"dedup", "a.csv", "--redis", "unix:///tmp/redis.sock"}, "cannot reach the Unix socket /tmp/redis.sock"},
    {{"dedup", REDIS}, "dedup has no input"},
    {{"dedup", "-", REDIS}, "no standard input"},
    {{"dedup", "a.csv", REDIS, "--set", "events=true"}, "no standard output"},
    {{"dedup", "caf\xe9.csv", REDIS}, "must be UTF-8"},
    {{"dedupe", "a.csv", REDIS}, "did you mean \"dedup\""},
    {{"dedup", "a.csv", REDIS, "--storm-set", "nimbus.seeds"}, "--storm-set nimbus.seeds has no value"},
    {{"dedup", "a.csv", REDIS}, "cannot find Apache Storm"},
    {{"dedup", "a.csv", REDIS, "--storm", "."}, "has no lib/storm-client"},
    {{"dedup", "a.csv", REDIS, "--storm", "storm", "--jar", "gone.jar"}, "--jar gone.jar: No such file"},
};

TEST_EACH(what_cannot_run_on_a_cluster_is_refused, COUNT_OF(refusals))
{
    make_empty_storm();
    const char *words[6 + COUNT_OF(refusals->words)] = {"env", "-i", "PATH=/nowhere", program_path(),
                                                        "submit"};
    memcpy(words + 5, refusals[_i].words, sizeof refusals->words);
    struct outcome outcome = process_run(NULL, words);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, refusals[_i].message);
}

TEST(a_missing_java_and_a_missing_jar_are_named)
{
    make_empty_storm();
    const char *port = free_port(), *url = test_format("redis://127.0.0.1:%s", port);
    struct own_redis redis = own_redis_start(WORDS("--port", port, "--bind", "127.0.0.1"));
    setenv("JAVA_HOME", "/nowhere", 1);
    setenv("STORM_HOME", "storm", 1);
    struct outcome outcome = doppel("submit", "dedup", "a.csv", "--redis", url, "--jar", "doppel.jar");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "cannot run /nowhere/bin/java");

    process_output(WORDS("cp", program_path(), "storm/doppel"));
    outcome = process_run(NULL, WORDS("storm/doppel", "submit", "dedup", "a.csv", "--redis", url));
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "cannot find doppel-storm.jar; `make jar` builds it");
    own_redis_kill(&redis);
}
