#include <stdlib.h>
#include <unistd.h>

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

/* The rule of the manual, in days of a window of 10: a row moves the clock by one day at most, unless three
 * records in a row are further ahead. */
struct naive_clock {
    int today, count;
    int days[3], ids[3];
};

static void move_clock(struct naive_clock *clock, int day, int id)
{
    if (day <= clock->today + 1) {
        *clock = (struct naive_clock){.today = day > clock->today ? day : clock->today};
        return;
    }
    int at = 0;
    while (at < clock->count && clock->ids[at] != id)
        at++;
    clock->days[at] = day;
    clock->ids[at] = id;
    if ((clock->count += at == clock->count) < 3)
        return;
    struct naive_clock ahead = *clock;
    *clock = (struct naive_clock){.today = day};
    for (int i = 0; i < 2; i++)
        clock->today = ahead.days[i] < clock->today ? ahead.days[i] : clock->today;
    for (int i = 1; i < 3; i++)
        move_clock(clock, ahead.days[i], ahead.ids[i]);
}

/* Writes rows that are roughly in order of time and reuse their ids. Returns the pairs that they must leave:
 * all the records are alike, and a row is rejected while a record in the window has its id. */
static const char *write_rows(struct random *random)
{
    struct buffer text = {0}, pairs = {0};
    int day_of[IDS], row_of[IDS];
    struct naive_clock clock = {.today = -50};
    for (int id = 0; id < IDS; id++)
        day_of[id] = row_of[id] = -100;
    buffer_append_text(&text, "id,name,at\n");
    for (int row = 0; row < ROWS; row++) {
        int id = (int)random_below(random, IDS), day = row / 4 + (int)random_below(random, 14);
        buffer_format(&text, "%d,ana,%d\n", id, 1700000000 + day * 86400);
        int then = day > clock.today ? day : clock.today;
        if (then - day_of[id] >= 10) {
            day_of[id] = day;
            row_of[id] = row;
            move_clock(&clock, day, row); /* it is a new record, whose id was free */
        }
    }
    write_text("in.csv", test_keep_text(&text));
    int kept[IDS], count = 0;
    for (int row = 0; row < ROWS; row++)
        for (int id = 0; id < IDS; id++)
            if (row_of[id] == row && clock.today - day_of[id] < 10)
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

static const char *stored_ids(void)
{
    return process_output(WORDS("sh", "-c", "tail -n+2 out/clusters.csv | cut -d, -f1 | sort | xargs"));
}

TEST(the_clock_outlasts_the_records_that_moved_it)
{
    write_text("a.csv",
               "id,name,at\n1,ana,2024-03-15\n2,rui,2024-03-20\n5,eva,2024-03-20\n6,ivo,2024-03-20\n");
    write_text("b.csv", "id,name,at\n3,ana,2024-03-10\n4,ana,2024-03-11\n");
    doppel_ok("run", "a.csv", BY_COLUMN, "--state", "state");
    doppel_ok("forget", "2", "5", "6", "--state", "state");
    doppel_ok("run", "b.csv", BY_COLUMN, "--state", "state");
    ck_assert_str_eq(stored_ids(), "1 4\n");
}

#define MARCH "a,ana,2020-03-01\nb,rui,2020-03-02\nc,eva,2020-03-02\n"
#define feed(rows)                                                                                           \
    expect_success(doppel_with_input(test_format("id,name,at\n%s", rows), "run", "-", BY_COLUMN, "--state",  \
                                     "state", "--set", "on_repeated_id=update"))

/* Each has three good rows, and the record x with the wrong year. */
static const char *const mistyped[] = {
    MARCH "x,ivo,2021-03-02\n",
    "x,ivo,2021-03-02\n" MARCH,
    MARCH "x,ivo,2021-03-02\nx,ivo b,2021-03-02\nx,ivo c,2021-03-02\n",
};

TEST_EACH(a_mistyped_year_ages_no_other_record_now_or_later, COUNT_OF(mistyped))
{
    feed(mistyped[_i]);
    feed("d,leo,2020-03-03\n");
    doppel_ok("rebuild", "--state", "state");
    feed("e,kai,2020-03-03\ny,uma,2022-03-03\n");
    ck_assert_str_eq(stored_ids(), "a b c d e x y\n");
}

TEST(after_a_gap_the_third_row_moves_the_clock_even_in_runs_of_their_own)
{
    feed(MARCH);
    feed("d,leo,2020-06-01\n");
    feed("e,kai,2020-06-05\n");
    ck_assert_str_eq(stored_ids(), "a b c d e\n");
    feed("f,uma,2020-06-09\n");
    ck_assert_str_eq(stored_ids(), "d e f\n");
}

TEST(a_rebuild_sets_the_clock_back_to_the_records_that_are_left)
{
    feed("x,ivo,2021-03-02\ny,leo,2021-03-02\nz,kai,2021-03-02\n");
    doppel_ok("forget", "x", "y", "z", "--state", "state");
    doppel_ok("rebuild", "--state", "state");
    feed(MARCH);
    ck_assert_str_eq(stored_ids(), "a b c\n");
}

TEST(a_stored_record_without_a_time_is_not_kept_in_silence)
{
    expect_success(
        doppel_with_input("id,name,at\nq,quixote,\n", "run", "-", "--ignore", "at", "--state", "state"));
    assert_contains(feed(MARCH).err, "they never expire");
    ck_assert_str_eq(stored_ids(), "a b c q\n");
}

TEST(a_rejected_row_loses_its_text_when_its_time_is_up)
{
    feed(MARCH "q,quixote,no time\n");
    assert_contains(read_text("out/rejects.csv"), "quixote");
    feed("d,leo,2020-06-01\ne,kai,2020-06-01\nf,uma,2020-06-01\n");
    feed("s,sancho,no time\n");
    assert_contains(read_text("out/rejects.csv"), "\n5,\"its --expire-column has no time");
    assert_contains(read_text("out/rejects.csv"), "sancho");
    ck_assert_int_eq(process_run(NULL, WORDS("grep", "-rq", "quixote", "out", "state")).status, 1);
}

/* The record has expired once a report no longer counts it. */
TEST_EACH(a_stopped_state_shows_no_expired_record_and_the_next_run_prints_its_deletion, 2)
{
    const char *home = _i ? test_format("--redis=%s", own_redis_start(NULL).url) : "--state=state";
    write_text("a.csv", "id,name\n1,quixote\n2,sancho,x\n");
    const char *events = doppel_ok("run", "a.csv", home, "--expire", "2s", "--events").out;
    while (*doppel_ok("match", home, "name=quixote").out ||
           !strstr(doppel_ok("report", home).err, "records    0"))
        usleep(30 * POLL_MICROSECONDS);
    doppel_ok("report", home, "--csv");
    ck_assert_int_eq(
        process_run(NULL, WORDS("grep", "-rqE", "quixote|sancho", "out", _i ? "out" : "state")).status, 1);
    events = test_format("%s%s", events, doppel_ok("run", "a.csv", home, "--events").out);
    assert_contains(events, "{\"event\":\"delete\",\"id\":\"1\"}");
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
