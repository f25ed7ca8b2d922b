/* The benchmark's harness, at a tiny size. No test here judges a time. */
#include <libgen.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/process.h"
#include "tests/support/report.h"
#include "tests/support/test.h"

#define bench(...)                                                                                           \
    process_run(NULL, WORDS("python3", "-B", source_path("bench/run.py"), "--doppel", program_path(),        \
                            "--data", "data", "--results", "results.jsonl", "--runs", "1", "--sizes", "2k",  \
                            "--thresholds", "0.5", "--watch-seconds", "0.1", __VA_ARGS__))

static struct outcome publish(void)
{
    const char *plotter = test_format("%s/bench-plot", dirname(test_format("%s", program_path())));
    if (access("page.md", F_OK)) /* the manual's page, with its tables emptied */
        write_text("page.md",
                   expect_success(process_run(NULL, WORDS("sed", "/^<!-- bench/,/^<!-- end/{/^<!--/!d}",
                                                          source_path("docs/benchmarks.md"))))
                       .out);
    return process_run(
        NULL, WORDS("python3", "-B", source_path("bench/publish.py"), "results.jsonl", "page.md", plotter));
}

static const char *result(const char *began, const char *side, int records, int wall, int pairs)
{
    return test_format(
        "{\"format\": 1, \"case\": {\"part\": \"join\", \"setting\": \"0.5\", \"records\": %d}, "
        "\"side\": \"%s\", \"figures\": {\"wall\": %d, \"cpu\": 1, \"memory\": 1, \"pairs\": %d}, "
        "\"began\": \"%s\", \"machine\": \"an abacus\", \"commit\": \"abc\"}\n",
        records, side, wall, pairs, began);
}

TEST(the_soak_runs_and_fills_its_table)
{
    expect_success(bench("--parts", "soak", "--sizes", "300"));
    expect_success(publish());
    assert_contains(read_text("page.md"), "<!-- bench soak -->\n\n| ");
}

TEST(the_other_parts_run_and_fill_their_tables)
{
    struct outcome outcome = expect_success(
        bench("--peers", "all", "--parts", "join", "qgrams", "dedup", "resume", "stall", "small", "serve"));
    doppel_ok("run", "data/light-2000.csv", "--topology", "jaccard");
    assert_contains(outcome.out,
                    test_format("| 2,000 | 0.5 | %.0f | doppel join |", report_number("out", "pairs.count")));

    expect_success(publish());
    const char *page = read_text("page.md");
    const char *const tables[] = {"machine", "join",  "qgrams", "dedup", "resume",
                                  "stall",   "small", "serve",  "crowd"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        assert_contains(page, test_format("<!-- bench %s -->\n\n| ", tables[i]));
    assert_contains(read_text("scaling.svg"), "Exact join at 0.5");
}

TEST(cluster_f1_agrees_with_the_one_that_doppel_reports)
{
    struct outcome outcome = expect_success(bench("--parts", "dedup"));
    doppel_ok("run", "data/heavy-2000.csv", "--ignore", "blocking_number");
    assert_contains(outcome.out,
                    test_format("| 2,000 | %.5f |", report_number("out", "clusters.quality.f1")));
}

TEST(peer_that_finds_other_pairs_fails_the_benchmark)
{
    write_text("peer", "#!/bin/sh\nfor result; do :; done\necho 1 2 >\"$result\"\n");
    ck_assert_int_eq(chmod("peer", 0700), 0);
    struct outcome outcome = bench("--parts", "join", "--set-sim-join", "./peer");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "but set_sim_join ppjoin found 1\n");
    assert_contains(publish().err, "but set_sim_join ppjoin found 1\n");
}

TEST(page_shows_medians_of_the_latest_runs_and_marks_a_peers_win)
{
    write_text("results.jsonl", test_format("%s%s%s%s%s%s", result("monday", "doppel", 1000000, 90, 7),
                                            result("monday", "peer", 1000000, 2, 7),
                                            result("tuesday", "doppel", 1000000, 3, 7),
                                            result("tuesday", "doppel", 1000000, 4, 7),
                                            result("tuesday", "doppel", 1000000, 20, 7),
                                            result("tuesday", "doppel", 10000000, 60, 70)));
    expect_success(publish());
    const char *page = read_text("page.md");
    assert_contains(page, "| 1,000,000 | 0.5 | 7 | peer | **4.00 / 2.00 (0.50×)** | 1.00 / 1.00 (1.00×) |");
    assert_contains(page, "| 10,000,000 | 0.5 | 70 | not run | 60.0 |");
    assert_contains(page, "| join at 0.5 | doppel | 10× | 15.0× |");
    assert_contains(page, "<!-- bench dedup -->\n\nNot measured.");

    write_text("results.jsonl", "");
    expect_success(publish());
    ck_assert_str_eq(read_text("page.md"), page);
}
