/* The deduplicator over time: live sources, later runs, crashes and updates. */
#include "tests/support/live.h"
#include <stdlib.h>
#include <unistd.h>

#include "tests/matching/people.h"
#include "tests/support/own_redis.h"

#define WARM_UP "--set", "warm_up=400"

/* Few columns make many close calls, which show any difference in the model. */
static void write_hard_people(void)
{
    people_generate("people.csv", 1200);
    people_rewrite("people.csv", "{ print $1, $2, $3, $7, $8 }", "all.csv");
}

TEST(a_trickle_gets_answers_from_its_first_records)
{
    struct process process = doppel_start("run", "-", "--events");
    process_write(&process, "id,name,born\n1,Ana Paz,1980-03-25\n2,Anna Paz,1980-03-25\n");
    const char *events = "";
    for (int i = 0; i < 4; i++) /* two records, their pair and their merge */
        events = test_format("%s%s", events, process_read_line(&process));
    assert_contains(events, "{\"event\":\"merge\",\"cluster_id\":\"1\",\"merged_id\":\"2\"}");
    assert_contains(events, "\"id_a\":\"1\",\"id_b\":\"2\"");
    process_write(&process, "3,Rui Luz,1991-06-14\n4,Rui Luz,14/06/1991\n");
    await_event(&process, "{\"event\":\"record\",\"id\":\"4\",\"cluster_id\":\"3\"}");
    expect_success(process_finish(&process));
    ck_assert_str_eq(cluster_ids(), "1 1 3 3 ");
}

static const int splits[] = {400, 511, 512, 900};

TEST_EACH(a_later_run_carries_on_as_if_there_had_been_one, COUNT_OF(splits))
{
    write_hard_people();
    people_rewrite("all.csv", test_format("NR <= %d + 1", splits[_i]), "monday.csv");
    people_rewrite("all.csv", test_format("NR == 1 || NR > %d + 1", splits[_i]), "tuesday.csv");
    doppel_ok("run", "all.csv", WARM_UP, "--out", "whole");
    doppel_ok("run", "monday.csv", WARM_UP, "--state", "state");
    doppel_ok("run", "tuesday.csv", WARM_UP, "--state", "state");
    assert_same_lines(results_in("out"), results_in("whole"));
}

/* Starts a run on an empty Redis, and kills it once it has stored this many records. */
static size_t records_stored_at_a_kill(const char *url, unsigned long least)
{
    redis_cli("FLUSHALL");
    struct process process = doppel_start("run", "all.csv", WARM_UP, "--set", "batch_size=1", "--redis", url);
    while (strtoul(redis_cli("LLEN", "dedup:records"), NULL, 10) < least)
        usleep(POLL_MICROSECONDS);
    process_kill_family(&process);
    return strtoul(redis_cli("LLEN", "dedup:records"), NULL, 10);
}

/* The first falls within the warm-up. */
static const unsigned long kill_points[] = {100, 450, 900};

TEST_EACH(a_crash_changes_no_result, COUNT_OF(kill_points))
{
    write_hard_people();
    doppel_ok("run", "all.csv", WARM_UP, "--out", "whole");
    struct own_redis redis = own_redis_start(NULL);
    size_t rows = count_lines(read_text("all.csv")) - 1;
    for (int tries = 0; records_stored_at_a_kill(redis.url, kill_points[_i]) == rows; tries++)
        ck_assert_msg(tries < 5, "every kill came after the last record was stored");
    doppel_ok("run", "all.csv", WARM_UP, "--redis", redis.url);
    assert_same_lines(results_in("out"), results_in("whole"));
}

#define UPDATING "--set", "on_repeated_id=update"

TEST(an_update_moves_a_record_and_leaves_nothing_of_the_old_one)
{
    struct own_redis redis = own_redis_start(WORDS("--rdbcompression", "no"));
    ck_assert_str_eq(deduplicate("id,name,born\n1,Ana Paz Zzyzx,1980-03-25\n2,Ana Paz,1980-03-25\n3,Ana "
                                 "Paz,1980-03-25\n4,Rui Luz,1991-06-14\n",
                                 UPDATING, "--redis", redis.url),
                     "1 1 1 4 ");
    ck_assert_str_eq(deduplicate("id,name,born\n1,Rui Luz,1991-06-14\n", UPDATING, "--redis", redis.url),
                     "2 2 1 1 ");
    ck_assert_str_eq(deduplicate("id,name,born\n5,Ana Paz,1980-03-25\n", UPDATING, "--redis", redis.url),
                     "2 2 1 1 2 ");
    redis_cli("SAVE");
    ck_assert_str_eq(process_run(NULL, WORDS("grep", "-aic", "zzyzx", "dump.rdb")).out, "0\n");
}

TEST(records_forced_together_stay_so_when_the_one_between_them_goes)
{
    ck_assert_str_eq(deduplicate("id,name,key\n1,Ana Paz Melo Reis Dias,k\n2,Rui Luz Lima Cruz Neto,k\n3,Eva "
                                 "Gil Rosa Leal Maia,k\n",
                                 UPDATING, "--set", "same_if_equal=key", "--state", "state"),
                     "1 1 1 ");
    ck_assert_str_eq(deduplicate("id,name,key\n2,Rui Luz Lima Cruz Neto,j\n", UPDATING, "--set",
                                 "same_if_equal=key", "--state", "state"),
                     "1 1 2 ");
}
