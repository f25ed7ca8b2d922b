#include <stdlib.h>

#include "common/base/random.h"
#include "spout/times.h"
#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define BY_COLUMN "--expire", "10d", "--expire-column", "at", "--ignore", "at"

/* The seconds are those of `date -u +%s -d`. */
static const struct {
    const char *text;
    int64_t seconds;
} instants[] = {
    {"2024-02-29", 1709164800},
    {"2024-02-29 14:30", 1709217000},
    {"2024-02-29T14:30:05Z", 1709217005},
    {"2024-02-29T23:30:05.250-03:00", 1709260205},
    {"2024-02-29 14:30:05+00", 1709217005},
    {"1969-12-31", -86400},
    {"1709217005", 1709217005},
    {"1709217005999", 1709217005},
};

TEST_EACH(times_are_read_in_the_usual_forms, COUNT_OF(instants))
{
    int64_t seconds;
    ck_assert(times_read_instant(instants[_i].text, &seconds));
    ck_assert_int_eq(seconds, instants[_i].seconds);
}

TEST(what_could_be_misread_is_no_time)
{
    const char *const texts[] = {"",           "20240229",    "24-02-29",          "03/04/2024",
                                 "2023-02-29", "2024-02-29T", "2024-02-29 2:30 PM"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        ck_assert_msg(!times_read_instant(texts[i], &(int64_t){0}), "%s", texts[i]);
}

static const char *const mistakes[][3] = {
    {"--expire", "30", "\"30\" is not a duration"},
    {"--expire", "0d", "\"0d\" is not a duration"},
    {"--expire", "1month", "\"1month\" is not a duration"},
    {"--expire-column", "at", "--expire-column needs a duration"},
    {"--expire=1d", "--expire-column=nam", "did you mean \"name\"?"},
};

TEST_EACH(a_wrong_setting_is_refused, COUNT_OF(mistakes))
{
    struct outcome outcome = doppel_with_input("id,name,at\n", "run", "-", mistakes[_i][0], mistakes[_i][1]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, mistakes[_i][2]);
}

TEST(a_row_with_no_time_or_a_future_one_is_rejected_and_ages_no_other)
{
    expect_success(
        doppel_with_input("id,name,at\n1,ana,2024-03-01\n2,ana,\n3,ana,2924-03-01\n4,ana,2024-03-10\n", "run",
                          "-", "--topology", "jaccard", BY_COLUMN));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,4\n");
    assert_contains(read_text("out/rejects.csv"), "\n3,\"its --expire-column has no time");
    assert_contains(read_text("out/rejects.csv"),
                    "\n4,its --expire-column has a time more than a day in the future");
}

#define IDS 40
#define ROWS 600

/* Writes rows that are roughly in order of time and reuse their ids. Returns the pairs that they must leave:
 * all the records are alike, and a row is rejected while a record in the window has its id. */
static const char *write_rows(struct random *random)
{
    struct buffer text = {0}, pairs = {0};
    int day_of[IDS], row_of[IDS], today = 0;
    for (int id = 0; id < IDS; id++)
        day_of[id] = row_of[id] = -100;
    buffer_append_text(&text, "id,name,at\n");
    for (int row = 0; row < ROWS; row++) {
        int id = (int)random_below(random, IDS), day = row / 4 + (int)random_below(random, 14);
        buffer_format(&text, "%d,ana,%d\n", id, 1700000000 + day * 86400);
        int then = day > today ? day : today;
        if (then - day_of[id] >= 10) {
            day_of[id] = day;
            row_of[id] = row;
            today = then;
        }
    }
    write_text("in.csv", test_keep_text(&text));
    int kept[IDS], count = 0;
    for (int row = 0; row < ROWS; row++)
        for (int id = 0; id < IDS; id++)
            if (row_of[id] == row && today - day_of[id] < 10)
                kept[count++] = id;
    ck_assert_int_gt(count, 2);
    for (int later = 0; later < count; later++)
        for (int earlier = 0; earlier < later; earlier++)
            buffer_format(&pairs, "%d,%d\n", kept[earlier], kept[later]);
    return test_keep_text(&pairs);
}

TEST_EACH(the_window_is_the_same_for_any_batches_and_after_a_crash, 3)
{
    const char *expected = write_rows(&(struct random){(uint64_t)_i}), *text = read_text("in.csv");
    doppel_ok("run", "in.csv", "--topology", "jaccard", BY_COLUMN);
    assert_same_lines(ids_of_pairs("out/pairs.csv"), expected);

    write_bytes("in.csv", text, strlen(text) - 1000);
    const char *batches = test_format("batch_size=%d", 1 + 6 * _i);
    struct process process = live_start("in.csv", "--follow", "--topology", "jaccard", BY_COLUMN, "--state",
                                        "state", "--set", batches);
    for (int i = 0; i < 50; i++)
        await_event(&process, "\"delete\"");
    process_kill_family(&process);
    write_text("in.csv", text);
    doppel_ok("run", "in.csv", "--name", live_name(), "--topology", "jaccard", BY_COLUMN, "--state", "state",
              "--set", batches);
    assert_same_lines(ids_of_pairs("out/pairs.csv"), expected);
}

TEST(the_latest_time_outlasts_its_record)
{
    write_text("a.csv", "id,name,at\n1,ana,2024-03-15\n2,rui,2024-03-20\n");
    write_text("b.csv", "id,name,at\n3,ana,2024-03-10\n4,ana,2024-03-11\n");
    doppel_ok("run", "a.csv", BY_COLUMN, "--state", "state");
    doppel_ok("forget", "2", "--state", "state");
    doppel_ok("run", "b.csv", BY_COLUMN, "--state", "state");
    ck_assert_str_eq(process_output(WORDS("cut", "-d,", "-f1", "out/clusters.csv")), "id\n1\n4\n");
}

TEST(a_record_expires_while_the_source_is_quiet_and_its_id_is_free_again)
{
    const char *url = own_redis_start(NULL).url;
    struct process process = live_start("-", "--topology", "jaccard", "--expire", "1s", "--redis", url);
    process_write(&process, "id,name\n1,ana\n");
    await_event(&process, "{\"event\":\"delete\",\"id\":\"1\"}");
    ck_assert_str_eq(redis_cli("EXISTS", test_format("%s:arrivals", live_name())), "0\n");
    process_write(&process, "1,rui\n");
    assert_contains(expect_success(process_finish(&process)).err, "of 2 rows: 0 repeated, 0 rejected");
}

#define STORED_IN(url) "--topology", "jaccard", "--redis", url

TEST(an_age_counts_on_between_runs_and_through_a_rebuild)
{
    const char *url = own_redis_start(NULL).url;
    expect_success(doppel_with_input("id,name\n1,ana\n", "run", "-", STORED_IN(url)));
    expect_success(doppel_with_input("id,name\n", "run", "-", STORED_IN(url), "--expire", "1h"));
    long long arrival = strtoll(redis_cli("HKEYS", "jaccard:arrivals"), NULL, 10);
    ck_assert_str_eq(redis_cli("HVALS", "jaccard:arrivals"), "1\n");
    /* As if that had been two hours ago. */
    redis_cli("DEL", "jaccard:arrivals");
    redis_cli("HSET", "jaccard:arrivals", test_format("%lld", arrival - 7200), "1");
    expect_success(
        doppel_with_input("id,name\n2,ana\n3,ana\n", "run", "-", STORED_IN(url), "--expire", "3h"));
    doppel_ok("rebuild", "--redis", url);
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
    expect_success(doppel_with_input("id,name\n", "run", "-", STORED_IN(url), "--expire", "119m"));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "2,3\n");
}
