/* A Redis user who may do only what the manual lists, with a password that a URL would decode. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define PASSWORD "p%41ss@/word"
#define URL "unix://doppel:@redis.sock?db=1"
#define ROWS "id,name,city,cpf\n1,ana paz,natal,11144477735\n2,ana paz,natal,11144477735\n3,rui luz,recife,\n"

/* Starts Redis, and makes the user with the manual's first `count` commands. */
static void make_user(int count)
{
    own_redis_start(NULL);
    const char *manual = read_text(source_path("docs/operations/lasting-state.md"));
    for (int i = 0; i < count; i++) {
        ck_assert((manual = strstr(manual + 1, "ACL SETUSER")));
        char *rules = test_format("%.*s", (int)strcspn(manual, "`"), manual);
        for (char *line_end; (line_end = strchr(rules, '\n'));)
            *line_end = ' ';
        ck_assert_str_eq(expect_success(process_run(rules, WORDS("redis-cli", "-s", "redis.sock"))).out,
                         "OK\n");
    }
    redis_cli("ACL", "SETUSER", "doppel", "resetpass", test_format(">%s", PASSWORD));
}

static void expect_nothing_denied(void)
{
    ck_assert_str_eq(redis_cli("ACL", "LOG"), "\n");
}

TEST(every_command_works_with_the_least_acl)
{
    make_user(1);
    setenv("DOPPEL_REDIS_PASSWORD", PASSWORD, 1);
    expect_success(doppel_with_input(ROWS, "run", "-", "--redis", URL, "--set", "event_stream=100"));
    struct process live =
        doppel_start("run", "-", "--redis", URL, "--events", "--set", "on_repeated_id=update");
    process_write(&live, "id,name,city,cpf\n2,ana paz,natal,\nbroken\n");
    await_event(&live, "\"delete\"");
    assert_contains(doppel_with_input(ROWS, "run", "-", "--redis", URL).err, "another doppel is writing");
    expect_success(process_finish(&live));
    assert_contains(doppel_ok("match", "--redis", URL, "name=rui luz", "city=recife").out, "\"id\":\"3\"");
    doppel_ok("explain", "1", "2", "--redis", URL);
    doppel_ok("rebuild", "--redis", URL, "--threshold", "0.6");
    doppel_ok("forget", "1", "2", "--redis", URL);
    expect_success(doppel_with_input("id,name,city,cpf\n4,eva,natal,\n", "run", "-", "--redis", URL,
                                     "--threshold", "0.6", "--set", "compact_after=0"));
    ck_assert_str_eq(redis_cli("-n", "1", "HGET", "dedup:meta", "dropped"), "1\n");
    doppel_ok("report", "--redis", URL, "--csv");
    ck_assert_uint_eq(count_lines(read_text("out/clusters.csv")), 3);
    expect_nothing_denied();
}

/* The stream is in the state's Redis, or is named with a URL and a password of its own. */
TEST_EACH(a_stream_is_read_with_the_least_acl, 2)
{
    make_user(2);
    setenv("SECRET", PASSWORD, 1);
    write_text(
        "stream.yaml",
        test_format("name: dedup\nconfig: {%s}\n"
                    "spouts: [{id: spout, type: redis_stream, stream: people, columns: [id, name], %s}]\n"
                    "bolts: [{id: b, type: blocking}, {id: p, type: pairs}]\n"
                    "streams: [{from: spout, to: b}, {from: b, to: p}]\n",
                    _i ? "state: state" : "redis: '" URL "', redis_password: '${SECRET}'",
                    _i ? "url: '" URL "', password: '${SECRET}'" : ""));
    assert_lacks(doppel_ok("check", "stream.yaml").out, PASSWORD);
    struct process process = doppel_start("run", "--topology", "stream.yaml", "--events");
    redis_cli("-n", "1", "XADD", "people", "*", "id", "1", "name", "ana");
    redis_cli("-n", "1", "XADD", "people", "*", "id", "2", "name", "ana");
    await_event(&process, "\"id_b\":\"2\"");
    kill(process.pid, SIGTERM);
    expect_success(process_finish(&process));
    expect_nothing_denied();
    ck_assert_str_eq(process_run(NULL, WORDS("grep", "-rlF", PASSWORD, ".")).out, "");
}

static const char *const denials[] = {"-rpush", "-exec", "resetchannels", "resetkeys", "-lrange"};

TEST_EACH(a_denial_is_explained_at_once, COUNT_OF(denials))
{
    make_user(1);
    setenv("DOPPEL_REDIS_PASSWORD", PASSWORD, 1);
    redis_cli("ACL", "SETUSER", "doppel", denials[_i]);
    struct outcome outcome = doppel_with_input(ROWS, "run", "-", "--redis", URL);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "NOPERM");
    assert_contains(outcome.err, "lists the least that doppel needs");
    assert_lacks(outcome.err, "restarting");
}

TEST(a_password_that_a_url_decodes_gets_its_way_out)
{
    make_user(1);
    redis_cli("ACL", "SETUSER", "doppel", ">p%41ss");
    struct outcome outcome =
        doppel_with_input(ROWS, "run", "-", "--redis", "unix://doppel:p%41ss@redis.sock");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "DOPPEL_REDIS_PASSWORD");
    assert_lacks(outcome.err, "41ss");
}
