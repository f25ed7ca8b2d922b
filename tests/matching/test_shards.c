/* The deduplicator in several shards. The warm-up is short, since the first shard scores all of its pairs.
 * test_exactness.c has the exact join in shards. */
#include <signal.h>

#include "tests/matching/people.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"

#define ORIGINALS 900
#define SHORT_WARM_UP "--set", "warm_up=128"
#define IN_SHARDS(count) "--shards", count, SHORT_WARM_UP
#define STATE "--state", "state"
#define CHANGING "--set", "on_repeated_id=update", "--set", "delete_when=op=delete"

static void cut_people(void)
{
    people_generate("in.csv", ORIGINALS);
    people_rewrite("in.csv", "NR <= 700", "first.csv");
    people_rewrite("in.csv", "NR == 1 || NR > 700", "second.csv");
}

static void assert_no_pair_twice(void)
{
    ck_assert_str_eq(process_output(WORDS("sh", "-c", "cut -d, -f1,2 out/pairs.csv | sort | uniq -d")), "");
}

TEST(shards_find_what_one_finds_whatever_the_sizes_of_batches_and_pieces)
{
    people_generate("in.csv", ORIGINALS);
    doppel_ok("run", "in.csv", SHORT_WARM_UP);
    double alone = cluster_figure("f1");
    doppel_ok("run", "in.csv", IN_SHARDS("3"));
    ck_assert_double_gt(cluster_figure("f1"), alone - 0.005);
    assert_no_pair_twice();
    doppel_ok("run", "in.csv", IN_SHARDS("3"), "--set", "batch_size=37", "--set", "queue_bytes=4096", "--set",
              "prefix.parallelism=2", "--out", "small");
    assert_same_lines(results_in("small"), results_in("out"));
}

TEST(a_topology_may_end_in_the_shards_of_score)
{
    people_generate("in.csv", ORIGINALS);
    write_text("t.yaml",
               "name: t\nconfig: {threshold: 0.1, shards: 2}\nspouts: [{id: s, type: file}]\n"
               "bolts: [{id: b, type: blocking, block_cap: 16}, {id: p, type: pairs, candidates: 9},\n"
               "  {id: c, type: score, warm_up: 128}]\n"
               "streams: [{from: s, to: b}, {from: b, to: p}, {from: p, to: c}]\n");
    doppel_ok("run", "in.csv", "--topology", "t.yaml");
    ck_assert_uint_gt(count_lines(read_text("out/pairs.csv")), ORIGINALS / 3);
    assert_no_pair_twice();
}

static const char *const victims[] = {"doppel: score/1", "doppel: score/3", "doppel: blocking/2"};

TEST_EACH(the_death_of_one_shards_process_changes_no_result, COUNT_OF(victims))
{
    cut_people();
    doppel_ok("run", "first.csv", IN_SHARDS("3"), "--state", "calm");
    doppel_ok("run", "second.csv", "--state", "calm", "--out", "undisturbed");

    doppel_ok("run", "first.csv", IN_SHARDS("3"), STATE, "--name", live_name());
    people_rewrite("second.csv", "NR <= 200", "before.csv");
    people_rewrite("second.csv", "NR > 200", "after.csv");
    struct process process = live_start("-", STATE);
    process_write(&process, read_text("before.csv"));
    await_event(&process, "\"record\"");
    kill(process_await_child(process.pid, victims[_i]), SIGKILL);
    process_write(&process, read_text("after.csv"));
    assert_contains(expect_success(process_finish(&process)).err, "restarting from the last commit");
    assert_same_lines(results_in("out"), results_in("undisturbed"));
}

static const char *const changes_of_count[][2] = {{"1", "3"}, {"3", "1"}, {"2", "3"}};

/* Each term's count, summed over the shards' fields. */
static const char *frequencies_of(const char *name)
{
    const char *script = "redis-cli -s redis.sock HGETALL $0:frequencies | paste - - | "
                         "awk '{ sum[$1] += $NF } END { for (term in sum) print term, sum[term] }' | sort";
    return process_output(WORDS("sh", "-c", script, name));
}

TEST_EACH(a_stored_state_changes_its_number_of_shards, COUNT_OF(changes_of_count))
{
    const char *url = own_redis_start(NULL).url;
    cut_people();
    doppel_ok("run", "in.csv", SHORT_WARM_UP, "--redis", url, "--name", "whole", "--set",
              "least_frequency=1");
    double alone = cluster_figure("f1");
    for (size_t i = 0; i < 2; i++)
        doppel_ok("run", i ? "second.csv" : "first.csv", IN_SHARDS(changes_of_count[_i][i]), "--redis", url,
                  "--name", "cut", "--set", "least_frequency=1");
    ck_assert_double_gt(cluster_figure("f1"), alone - 0.005);
    assert_no_pair_twice();
    ck_assert_uint_gt(count_lines(frequencies_of("whole")), ORIGINALS);
    assert_same_lines(frequencies_of("cut"), frequencies_of("whole"));
}

static const char *cell_of_row(unsigned row, unsigned column)
{
    return process_output(WORDS("awk", "-F", ", *",
                                test_format("NR == %u { printf \"%%s\", $%u }", row + 1, column), "in.csv"));
}

static const char *look_up_row(unsigned row)
{
    people_rewrite("in.csv",
                   test_format("NR == 1 || NR == %u { $1 = NR == 1 ? $1 : \"asked\"; print }", row + 1),
                   "asked.csv");
    const char *program = "NR == 1 { split($0, names) } NR == 2 { for (i = 2; i <= NF; i++) if ($i != \"\") "
                          "printf \"%s=%s%c\", names[i], $i, 0 }";
    return process_output(WORDS("sh", "-c", "awk -F, \"$1\" asked.csv | xargs -0 \"$0\" match --state state",
                                program_path(), program));
}

/* Five rows in a row fall to every shard of the join, and to more than one of score. */
TEST(look_ups_decisions_and_erasures_reach_every_shard)
{
    people_generate("in.csv", ORIGINALS);
    doppel_ok("run", "in.csv", IN_SHARDS("3"), STATE);
    for (unsigned row = 1000; row < 1005; row++)
        assert_contains(look_up_row(row), test_format("\"%s\"", cell_of_row(row, 1)));

    const char *a = cell_of_row(1000, 1), *b = cell_of_row(1001, 1), *c = cell_of_row(1002, 1);
    expect_success(
        doppel_with_input(test_format("id_a,id_b,decision\n%s,%s,same\n", a, b), "decide", "-", STATE));
    doppel_ok("report", STATE, "--csv");
    const char *clusters = "$1 == a || $1 == b { seen[$2] } END { for (id in seen) count++; print count }";
    ck_assert_str_eq(process_output(WORDS("awk", "-F,", "-v", test_format("a=%s", a), "-v",
                                          test_format("b=%s", b), clusters, "out/clusters.csv")),
                     "1\n");

    doppel_ok("forget", a, b, c, STATE);
    for (unsigned row = 1000; row < 1003; row++)
        assert_lacks(look_up_row(row), test_format("\"%s\"", cell_of_row(row, 1)));
}

/* Every row comes first with another row's values, and a tenth are deleted in the end. */
TEST_EACH(updates_and_deletions_leave_the_clusters_of_what_is_left, 2)
{
    people_generate("in.csv", ORIGINALS);
    people_rewrite("in.csv", "NR == 1 || NR % 10", "left.csv");
    doppel_ok("run", "left.csv", SHORT_WARM_UP);
    double expected = cluster_figure("f1");

    people_rewrite("in.csv",
                   "NR == 1 { print $0, \"op\"; next } { id[NR] = $1; $1 = \"\"; rest[NR] = $0 } END {"
                   "for (i = 2; i <= NR; i++) print id[i] rest[NR + 2 - i], \"put\";"
                   "for (i = 2; i <= NR; i++) print id[i] rest[i], \"put\";"
                   "for (i = 10; i <= NR; i += 10) print id[i] rest[i], \"delete\" }",
                   "changes.csv");
    doppel_ok("run", "changes.csv", IN_SHARDS("3"), CHANGING, "--set",
              _i ? "compact_after=0" : "batch_size=100");
    ck_assert_uint_eq(count_lines(read_text("out/clusters.csv")), count_lines(read_text("left.csv")));
    ck_assert_double_gt(cluster_figure("f1"), expected - 0.01);
    assert_no_pair_twice();
}

TEST(a_later_input_with_new_columns_is_matched_across_the_shards)
{
    people_generate("in.csv", ORIGINALS);
    people_rewrite("in.csv", "NR <= 300 { print $1, $2, $3 }", "narrow.csv");
    people_rewrite("in.csv", "NR == 1 || NR > 300", "wide.csv");
    doppel_ok("run", "narrow.csv", "wide.csv", SHORT_WARM_UP);
    double alone = cluster_figure("f1");
    doppel_ok("run", "narrow.csv", "wide.csv", IN_SHARDS("3"));
    ck_assert_double_gt(cluster_figure("f1"), alone - 0.02);
}

TEST(bolts_that_cannot_be_divided_are_named)
{
    struct outcome outcome =
        doppel_with_input("id,name\n", "run", "-", "--topology", "rijoin", "--shards", "2");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "cannot be divided among shards");
    assert_contains(doppel_with_input("id,name\n", "run", "-", "--shards", "65").err, "64");
}
