/* State that lasts, in a folder or in the user's Redis. */
#include <sys/stat.h>

#include "tests/support/corpus.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define JACCARD "--topology", "jaccard"
#define MONDAY "id,name,city\n1,Ana Paz,\"Natal, RN\"\n2,ana paz,natal\n"

TEST(redis_holds_the_records_and_frequencies_as_documented)
{
    struct own_redis redis = own_redis_start(NULL);
    write_text("monday.csv", MONDAY);
    doppel_ok("run", "monday.csv", JACCARD, "--redis", redis.url, "--name", "people", "--set",
              "least_frequency=1");
    ck_assert_str_eq(redis_cli("LRANGE", "people:records", "0", "-1"),
                     "1,Ana Paz,\"Natal, RN\"\n2,ana paz,natal\n");
    ck_assert_str_eq(redis_cli("HMGET", "people:frequencies", "ana", "natal", "rn"), "2\n2\n1\n");
    ck_assert_str_eq(redis_cli("HLEN", "people:frequencies"), "4\n");
    ck_assert_str_eq(redis_cli("LRANGE", "people:pairs", "0", "-1"), "0,1,0.75\n");
    ck_assert_str_eq(redis_cli("HMGET", "people:meta", "format", "records"), "3\n2\n");
    ck_assert_uint_eq(count_lines(redis_cli("KEYS", "people:*")), count_lines(redis_cli("KEYS", "*")));

    doppel_ok("run", "monday.csv", JACCARD, "--redis", redis.url);
    ck_assert_str_eq(redis_cli("HMGET", "jaccard:frequencies", "ana", "natal", "rn"), "2\n2\n\n");
}

TEST(a_redis_on_tcp_takes_a_password_and_a_database)
{
    const char *port = free_port();
    own_redis_start(WORDS("--port", port, "--requirepass", "p@ss"));
    write_text("monday.csv", MONDAY);
    doppel_ok("run", "monday.csv", JACCARD, "--redis", test_format("redis://:p%%40ss@127.0.0.1:%s/3", port));
    ck_assert_str_eq(redis_cli("-a", "p@ss", "-n", "3", "LLEN", "jaccard:records"), "2\n");
    assert_lacks(redis_cli("-a", "p@ss", "-n", "3", "HGETALL", "jaccard:meta"), "p%40ss");
    assert_lacks(read_text("out/report.json"), "p%40ss");

    struct outcome outcome =
        doppel("run", "monday.csv", JACCARD, "--redis", test_format("redis://:hunter2@127.0.0.1:%s", port));
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "check the password");
    assert_lacks(outcome.err, "hunter2");
}

TEST(an_absent_redis_is_named)
{
    struct outcome outcome = doppel_with_input(MONDAY, "run", "-", JACCARD, "--redis", "unix://absent.sock");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "cannot connect to Redis at absent.sock");
}

TEST(a_later_run_meets_the_earlier_records_and_says_what_it_added)
{
    write_text("monday.csv", MONDAY);
    write_text("tuesday.csv", "city,name,id\nnatal,Paz Ana,3\n");
    doppel_ok("run", "monday.csv", JACCARD, "--state", "state");
    assert_contains(doppel_ok("run", "tuesday.csv", JACCARD, "--state", "state").err, "3; this run added 1");
    ck_assert_str_eq(read_text("out/pairs.csv"), "id_a,id_b,score,run\n1,2,0.75,1\n1,3,0.75,2\n2,3,1,2\n");

    struct stat status;
    ck_assert(!stat("state", &status) && !(status.st_mode & 077));
}

TEST(feeding_a_file_again_changes_nothing_and_a_grown_file_adds_its_new_rows)
{
    write_text("log.csv", "name\nana paz\nx,y\n");
    for (int i = 0; i < 2; i++)
        doppel_ok("run", "log.csv", JACCARD, "--state", "state");
    write_text("log.csv", "name\nana paz\nx,y\nana paz\n");
    doppel_ok("run", "log.csv", JACCARD, "--state", "state");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "log.csv:1,log.csv:3\n");
    ck_assert_uint_eq(count_lines(read_text("out/rejects.csv")), 2);
}

TEST(new_content_under_an_old_name_loses_no_row)
{
    write_text("today.csv", "name\nana paz\n");
    doppel_ok("run", "today.csv", JACCARD, "--state", "state");
    write_text("today.csv", "name\nAna Paz\n");
    doppel_ok("run", "today.csv", JACCARD, "--state", "state");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "today.csv:1,today.csv#2:1\n");
}

static const char *const contradictions[][4] = {
    {MONDAY, "--threshold", "0.7", "config.threshold is \"0.5\" in the stored state, but \"0.7\" here"},
    {MONDAY, "--ignore", "city", "column \"city\" is evidence in the stored state, but ignored here"},
    {MONDAY, "--id", "name", "column \"name\" is evidence in the stored state, but the id here"},
    {MONDAY, "--set", "missing=none", "\"missing\" differs"},
    {"id,sku\n", "--out", "out", "shares nothing to compare with the stored records"},
};

TEST_EACH(settings_that_contradict_the_state_are_refused, COUNT_OF(contradictions))
{
    const char *const *contradiction = contradictions[_i];
    expect_success(doppel_with_input(MONDAY, "run", "-", JACCARD, "--state", "state"));
    struct outcome outcome = doppel_with_input(contradiction[0], "run", "-", JACCARD, "--state", "state",
                                               contradiction[1], contradiction[2]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, contradiction[3]);
}

TEST_EACH(a_second_writer_is_refused, 2)
{
    const char *flag = _i ? "--redis" : "--state", *home = _i ? own_redis_start(NULL).url : "state";
    struct process first = doppel_start("run", "-", JACCARD, flag, home, "--events");
    process_write(&first, MONDAY);
    process_read_line(&first);
    struct outcome second = doppel_with_input(MONDAY, "run", "-", JACCARD, flag, home);
    ck_assert_int_eq(second.status, 2);
    assert_contains(second.err, "another doppel is");
    process_write(&first, "3,ana paz,natal\n");
    expect_success(process_finish(&first));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

static const struct {
    const char *command[4], *message;
    int status;
} unfit[] = {
    {{"CONFIG", "SET", "maxmemory-policy", "allkeys-lru"}, "set it to noeviction", 2},
    {{"HSET", "jaccard:meta", "format", "4"}, "use a newer doppel", 2},
    {{"RPOP", "jaccard:records"}, "the state is damaged: item 1 of its records", 1},
    {{"HSET", "jaccard:meta", "columns", "{"}, "the state is damaged: its columns", 1},
    {{"CONFIG", "SET", "maxmemory", "1"}, "raise maxmemory", 1},
};

TEST_EACH(a_redis_or_state_that_cannot_be_trusted_is_refused, COUNT_OF(unfit))
{
    struct own_redis redis = own_redis_start(NULL);
    expect_success(doppel_with_input(MONDAY, "run", "-", JACCARD, "--redis", redis.url));
    redis_cli(unfit[_i].command[0], unfit[_i].command[1], unfit[_i].command[2], unfit[_i].command[3]);
    struct outcome outcome = doppel_with_input(MONDAY, "run", "-", JACCARD, "--redis", redis.url);
    ck_assert_int_eq(outcome.status, unfit[_i].status);
    assert_contains(outcome.err, unfit[_i].message);
}

TEST(keys_that_are_not_doppels_are_left_alone)
{
    const char *url = own_redis_start(NULL).url;
    redis_cli("SET", "shop:model", "mine");
    struct outcome outcome = doppel_with_input(MONDAY, "run", "-", "--redis", url, "--name", "shop");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "shop:model that is not doppel's");
    ck_assert_str_eq(redis_cli("KEYS", "*"), "shop:model\n");
}

TEST(rereading_gives_rejected_rows_another_try)
{
    write_text("in.csv", "name,city\nana,natal\nrui,recife\neva,lages\nana\n");
    doppel_ok("run", "in.csv", JACCARD, "--state", "state");
    assert_contains(doppel_ok("run", "in.csv", JACCARD, "--state", "state", "--pad-rows").err, "--reread");
    doppel_ok("run", "in.csv", JACCARD, "--state", "state", "--pad-rows", "--reread");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "in.csv:1,in.csv:4\n");
}

TEST(a_last_row_that_was_read_half_written_is_not_split)
{
    write_text("in.csv", "id,name\n1,bob lee\n2,bob l");
    doppel_ok("run", "in.csv", JACCARD, "--state", "state");
    write_text("in.csv", "id,name\n1,bob lee\n2,bob lee\n");
    doppel_ok("run", "in.csv", JACCARD, "--state", "state", "--set", "on_repeated_id=update");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n");
}

/* state-1.redis is what a run of format 1 left. It is never written again: users have such states. */
TEST(a_state_of_format_1_opens_whole_and_takes_more_records)
{
    struct own_redis redis = own_redis_start(NULL);
    const char *commands = read_text(source_path("tests/runtime/state-1.redis"));
    assert_lacks(expect_success(process_run(commands, WORDS("redis-cli", "-s", "redis.sock"))).out, "ERR");
    doppel_ok("report", "--redis", redis.url, "--csv");
    assert_contains(read_text("out/pairs.csv"), "1,3,0.9999");
    write_text("tuesday.csv", "id,name,born,city,cpf\n7,Rui Lima,02/11/1975,Recife,11144477735\n");
    doppel_ok("run", "tuesday.csv", "--redis", redis.url);
    ck_assert_str_eq(read_text("out/clusters.csv"), "id,cluster_id,run\n1,1,1\n2,2,1\n3,1,1\n4,4,1\n7,2,2\n");
    assert_contains(read_text("out/pairs.csv"), "1,3,0.99"); /* a new model has judged it again */
    assert_contains(read_text("out/cpf.csv"), "7,11144477735,duplicate,2");
    assert_contains(read_text("out/rejects.csv"), "5,too,many,cells");
    ck_assert_str_eq(redis_cli("HMGET", "dedup:frequencies", "ana", "rui"), "2\n2\n");
}

TEST(the_kinds_that_a_stored_topology_gave_its_columns_become_roles)
{
    struct own_redis redis = own_redis_start(NULL);
    const char *commands = process_output(WORDS("sed", "s/\"kinds\":{}/\"kinds\":{\"city\":\"exact\"}/",
                                                source_path("tests/runtime/state-1.redis")));
    expect_success(process_run(commands, WORDS("redis-cli", "-s", "redis.sock")));
    assert_contains(doppel_ok("rebuild", "--redis", redis.url).err, "city=exact");
}
