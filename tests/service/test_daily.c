/* A lasting state from day to day: ages, changes.csv, remembered settings. */
#include "common/base/random.h"
#include "tests/support/own_redis.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#define HEADER "id,name,email,city,op\n"
#define NORA "Nora Quill,nq@mail.example,Austin,"
#define IVO "Ivo Brandt,ib@post.example,Denver,"
#define ADA "Ada Frost,af@post.example,Boston,"
#define LEO "Leo Marsh,lm@post.example,Tulsa,"
#define MONDAY "1," NORA "\n2," NORA "\n3," IVO "\n4," NORA "\n5," ADA "\n"
#define SETTINGS "--set", "on_repeated_id=update", "--set", "delete_when=op=delete"

#define feed(rows, ...)                                                                                      \
    expect_success(doppel_with_input(HEADER rows, "run", "-", "--state", "state", __VA_ARGS__))

static const char *body_of(const char *file)
{
    return strchr(read_text(test_format("out/%s", file)), '\n') + 1;
}

TEST(an_updated_record_still_names_its_cluster)
{
    static const char *const expected = "2,1,1\n3,3,1\n4,1,1\n5,5,1\n1,1,2\n";
    feed(MONDAY, SETTINGS);
    feed("1," NORA "active\n", SETTINGS);
    ck_assert_str_eq(body_of("clusters.csv"), expected);
    assert_contains(doppel_ok("match", "--state", "state", "name=Nora Quill", "email=nq@mail.example").out,
                    "\"cluster_id\":\"1\"");
    doppel_ok("rebuild", "--state", "state");
    ck_assert_str_eq(body_of("clusters.csv"), expected);

    feed("2," NORA "active\n", SETTINGS);
    feed("1,,,,delete\n", SETTINGS);
    ck_assert_str_eq(body_of("clusters.csv"), "3,3,1\n4,2,1\n5,5,1\n2,2,3\n");
    feed("1," NORA "back\n", SETTINGS);
    assert_contains(body_of("clusters.csv"), "\n1,2,5\n");
}

TEST(changes_say_which_clusters_a_run_made_changed_merged_or_removed)
{
    feed(MONDAY "6," LEO "\n7,Kai Oduya,ko@post.example,Reno,\n", SETTINGS);
    ck_assert_str_eq(read_text("out/changes.csv"),
                     "cluster_id,change,into\n1,new,\n3,new,\n5,new,\n6,new,\n7,new,\n");
    const char *summary =
        feed("1,,,,delete\n5,,,,delete\n6," IVO "\n8,Uma Reyes,ur@post.example,Waco,\n", SETTINGS).err;
    ck_assert_str_eq(body_of("changes.csv"),
                     "2,new,\n3,changed,\n6,merged,3\n8,new,\n1,removed,2\n5,removed,\n");
    assert_contains(summary, "2 new, 1 changed, 1 merged, 2 removed");
    feed("7,,,,delete\n7,Kai Oduya,ko@post.example,Reno,back\n9," ADA "\n9,,,,delete\n", SETTINGS);
    ck_assert_str_eq(body_of("changes.csv"), "7,changed,\n");
    feed("2," NORA "\n", SETTINGS);
    ck_assert_str_eq(body_of("changes.csv"), "");
    feed("", SETTINGS, "--set", "merge_rule=longest");
    ck_assert_str_eq(body_of("changes.csv"), "2,changed,\n3,changed,\n");
}

TEST(changes_between_runs_and_of_a_failed_run_are_listed_by_the_next)
{
    feed(MONDAY, SETTINGS);
    expect_success(doppel_with_input("id_a,id_b,decision\n3,5,same\n", "decide", "-", "--state", "state"));
    doppel_ok("forget", "4", "--state", "state");
    ck_assert_int_ne(
        doppel_with_input(HEADER "6," LEO "\nbroken\n", "run", "-", "--state", "state", "--max-rejects", "0")
            .status,
        0);
    feed("", SETTINGS);
    ck_assert_str_eq(body_of("changes.csv"), "1,changed,\n3,changed,\n5,merged,3\n6,new,\n");
}

static bool is_in_the_state(const char *text)
{
    return !process_run(NULL, WORDS("grep", "-rq", text, "state")).status;
}

TEST_EACH(the_id_of_a_removed_cluster_stays_only_until_a_run_has_listed_it, 2)
{
    feed("secret-7," ADA "\n3," IVO "\nsecret-8," IVO "\n", SETTINGS);
    if (_i) {
        feed("secret-7,,,,delete\nsecret-8,,,,delete\n", SETTINGS, "--events");
    } else {
        doppel_ok("forget", "secret-7", "secret-8", "--state", "state");
        ck_assert(!is_in_the_state("Ada Frost") && !is_in_the_state("secret-8")); /* which named no cluster */
        feed("", SETTINGS);
    }
    ck_assert_str_eq(body_of("changes.csv"), "3,changed,\nsecret-7,removed,\n");
    ck_assert(!is_in_the_state("secret-"));
}

/* A warehouse that applies each day's changes must hold what a whole load would give it. */
TEST_EACH(loading_only_the_changes_gives_the_whole_results, 4)
{
    static const char *const people[] = {
        NORA, IVO, ADA, LEO, "Kai Oduya,ko@post.example,Reno,", "Uma Reyes,ur@post.example,Waco,"};
    static const char *const load =
        "awk -F, 'NR == FNR { gone[$1]; next } !($1 in gone)' out/changes.csv held > kept;"
        "tail -n +2 out/records.csv | cat - kept | sort > held; cat held";
    struct random random = {(uint64_t)_i};
    write_text("held", "");
    for (int day = 0; day < 6; day++) {
        struct buffer rows = {0};
        for (int row = 0; row < (day ? 5 : 14); row++)
            buffer_format(&rows, "%u,%s%s\n", random_below(&random, 16),
                          people[random_below(&random, COUNT_OF(people))],
                          random_below(&random, 4) ? "" : "delete");
        write_text("day.csv", test_format(HEADER "%s", test_keep_text(&rows)));
        doppel_ok("run", "day.csv", "--state", "state", SETTINGS, "--only-changed", "--set",
                  _i % 2 || day < 2 ? "batch_size=2048" : "stable_ids=true");
        doppel_ok("report", "--state", "state", "--csv", "--out", "whole");
        assert_same_lines(process_output(WORDS("sh", "-c", load)),
                          process_output(WORDS("sh", "-c", "tail -n +2 whole/records.csv | sort")));
    }
    ck_assert_uint_lt(count_lines(read_text("out/records.csv")), count_lines(read_text("whole/records.csv")));
}

TEST(only_changed_needs_a_lasting_state)
{
    struct outcome outcome = doppel_with_input(HEADER MONDAY, "run", "-", "--only-changed");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "it needs --state or --redis");
}

TEST_EACH(a_state_remembers_its_settings, 2)
{
    const char *flag = _i ? "--redis" : "--state", *home = _i ? own_redis_start(NULL).url : "state";
    write_text("monday.csv", HEADER MONDAY);
    write_text("tuesday.csv", HEADER "3,,,,delete\n5," ADA "active\n");
    doppel_ok("run", "monday.csv", flag, home, SETTINGS, "--ignore", "city", "--threshold", "0.6", "--events",
              "--out", "first");
    ck_assert_str_eq(doppel_ok("run", "tuesday.csv", flag, home).out, "");
    ck_assert_str_eq(body_of("changes.csv"), "5,changed,\n3,removed,\n");
    struct outcome other = doppel("run", "tuesday.csv", flag, home, "--threshold", "0.5");
    ck_assert_int_eq(other.status, 2);
    assert_contains(other.err, "score.threshold is \"0.6\" in the stored state");
}

TEST(a_folder_remembers_its_topology_and_name)
{
    feed("1," NORA "\n", "--topology", "jaccard", "--threshold", "0.9", "--name", "people");
    feed("2," NORA "\n3," NORA "and more\n", "--threshold", "0.9");
    ck_assert_str_eq(body_of("pairs.csv"), "1,2,1,2\n");
}
