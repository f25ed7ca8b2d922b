/* Threads change no result of a whole run. */
#include "tests/matching/crowd.h"
#include "tests/matching/people.h"

/* With so short a warm-up, most records are judged as they come, in periods of several slices. */
#define EARLY "--set", "warm_up=500"

TEST_EVERY_CASE(people_get_the_same_results_on_any_threads_and_in_any_batches, 2)
{
    const char *shards = _i ? "2" : "1";
    people_generate("in.csv", 7500);
    doppel_ok("run", "in.csv", EARLY, "--shards", shards, "--threads", "1", "--out", "one");
    doppel_ok("run", "in.csv", EARLY, "--shards", shards, "--threads", "5", "--set", "batch_size=333",
              "--out", "five");
    assert_same_lines(results_in("five"), results_in("one"));
}

/* Their leads depend on the pairs before them. */
TEST(organisations_do_too)
{
    write_text("in.csv", test_format("id,company,address,city\n%s", crowd_of("$o,$a,$c", 4400)));
    doppel_ok("run", "in.csv", EARLY, "--threads", "1", "--set", "batch_size=50", "--out", "one");
    doppel_ok("run", "in.csv", EARLY, "--threads", "4", "--out", "four");
    assert_same_lines(results_in("four"), results_in("one"));
}

TEST(a_second_run_goes_on_with_the_counts_that_the_first_had)
{
    people_generate("all.csv", 4500);
    people_rewrite("all.csv", "NR <= 5001", "first.csv");
    people_rewrite("all.csv", "NR == 1 || (NR > 5001 && NR <= 5100)", "second.csv");
    people_rewrite("all.csv", "NR == 1 || (NR > 5100 && NR <= 5200)", "third.csv");
    doppel_ok("run", "first.csv", "--state", "replayed", "--threads", "1");
    doppel_ok("run", "second.csv", "--state", "replayed", "--threads", "1");
    doppel_ok("run", "third.csv", "--state", "replayed", "--threads", "3", "--out", "one");
    doppel_ok("run", "first.csv", "--state", "loaded", "--set", "snapshot_from=1000");
    doppel_ok("run", "second.csv", "third.csv", "--state", "loaded", "--set", "snapshot_from=1000", "--out",
              "two");
    assert_same_lines(results_in("two"), results_in("one"));
}
