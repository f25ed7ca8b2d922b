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

static struct outcome publish_to(const char *page)
{
    const char *plotter = test_format("%s/bench-plot", dirname(test_format("%s", program_path())));
    if (access("page.md", F_OK)) /* the manual's page, with its tables emptied */
        write_text("page.md",
                   expect_success(process_run(NULL, WORDS("sed", "/^<!-- bench/,/^<!-- end/{/^<!--/!d}",
                                                          source_path(page))))
                       .out);
    return process_run(
        NULL, WORDS("python3", "-B", source_path("bench/publish.py"), "results.jsonl", "page.md", plotter));
}

static struct outcome publish(void)
{
    return publish_to("docs/evidence/benchmarks.md");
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
    struct outcome outcome = expect_success(bench("--peers", "all", "--parts", "join", "qgrams", "dedup",
                                                  "resume", "stall", "small", "serve", "master"));
    doppel_ok("run", "data/light-2000.csv", "--topology", "jaccard");
    assert_contains(outcome.out,
                    test_format("| 2,000 | 0.5 | %.0f | doppel join |", report_number("out", "pairs.count")));

    expect_success(publish());
    const char *page = read_text("page.md");
    const char *const tables[] = {"machine", "join",  "qgrams", "dedup",    "resume", "stall",
                                  "small",   "serve", "crowd",  "look_ups", "master"};
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        assert_contains(page, test_format("<!-- bench %s -->\n\n| ", tables[i]));
    assert_contains(read_text("scaling-join.svg"), "Exact join at 0.5");
    assert_contains(read_text("scaling-dedup.svg"), "Deduplicator");
}

TEST(cluster_f1_agrees_with_the_one_that_doppel_reports)
{
    struct outcome outcome = expect_success(bench("--parts", "dedup"));
    doppel_ok("run", "data/heavy-2000.csv", "--ignore", "blocking_number");
    assert_contains(outcome.out,
                    test_format("| 2,000 | %.5f |", report_number("out", "clusters.quality.f1")));
}

TEST(the_entity_part_sets_a_large_cluster_against_one_of_a_tenth)
{
    expect_success(bench("--parts", "entity"));
    expect_success(publish());
    assert_contains(read_text("page.md"), "| Rows of the entity | 5 | 200 | 2,000 | 10.0× |");
    doppel_ok("run", "data/entity-2000.csv");
    unsigned largest = (unsigned)report_number("out", "clusters.largest");
    ck_assert(largest > 1900 && largest < 2100);
    assert_contains(read_text("page.md"), test_format(" | %u,%03u | ", largest / 1000, largest % 1000));
}

static void write_labelled(const char *name, const char *text)
{
    mkdir("labelled", 0700);
    write_text(test_format("labelled/%s", name), text);
}

#define NORA "Nora Pickering,1983-04-19,503-611-2048\n"
#define IVAN "Ivan Tasker,1957-10-02,541-733-9015\n"
#define EDITH "Edith Lovell,1972-02-11,971-845-3302\n"
#define GORDON "Gordon Ellery,1951-03-08,207-402-7764\n"

/* Identical rows match and the others do not, so the labels decide the scores. */
TEST(accuracy_counts_the_pairs_of_one_table_or_those_across_two)
{
    /* 2 pairs are found, 4 are true, and 1 is both. */
    write_labelled("one.csv", "id,cluster,name,born,phone\n1,a," NORA "2,a," NORA "3,a," EDITH "4,b," IVAN
                              "5,c," IVAN "6,c," GORDON);
    /* Across the tables 2 pairs are found, 3 are true, and 2 are both. */
    write_labelled("two.csv", "cluster,table,name,born,phone\na,x," NORA "a,y," NORA "a,x," EDITH "b,x," IVAN
                              "b,y," IVAN "c,y," GORDON);
    const char *compress =
        "import lzma, pathlib; path = pathlib.Path('labelled/two.csv');"
        "path.with_suffix('.csv.xz').write_bytes(lzma.compress(path.read_bytes())); path.unlink()";
    process_output(WORDS("python3", "-c", compress));
    expect_success(bench("--parts", "accuracy", "--labelled", "labelled"));
    expect_success(publish_to("docs/evidence/accuracy.md"));
    assert_contains(read_text("page.md"), "| `one` | 1 | 6 | 0.500 | 0.250 | 0.333 |\n"
                                          "| `two` | 2 | 6 | 1.000 | 0.667 | 0.800 |\n"
                                          "| Mean |  |  | 0.750 | 0.458 | 0.567 |\n");
}

TEST(accuracy_gives_doppel_shuffled_rows_without_their_ids_and_labels)
{
    const char *rows = "id,name,cluster\n";
    for (int i = 0; i < 20; i++)
        rows = test_format("%ssecret%d,person %02d,secret%d\n", rows, i, i, i / 2);
    write_labelled("one.csv", rows);
    write_text("spy", test_format("#!/bin/sh\ncp \"$2\" seen.csv\nexec '%s' \"$@\"\n", program_path()));
    ck_assert_int_eq(chmod("spy", 0700), 0);
    expect_success(bench("--parts", "accuracy", "--labelled", "labelled", "--doppel", "./spy"));
    const char *seen = read_text("seen.csv");
    ck_assert_uint_eq(count_lines(seen), 21);
    assert_lacks(seen, "secret");
    ck_assert_int_eq(process_run(strchr(seen, '\n') + 1, WORDS("sort", "-C", "-t,", "-k2")).status, 1);
}

static const struct {
    const char *name, *text, *message;
} bad_files[] = {
    {"a.txt", "", "labelled has no *.csv or *.csv.xz files"},
    {"a.csv", "", "labelled/a.csv: no column is named \"cluster\""},
    {"a.csv", "cluster,name\n1,Nora\n1,Nora,Ivan\n", "labelled/a.csv:3: 3 cells, but the header has 2"},
    {"a.csv", "cluster,name\n,Nora\n,Ivan\n", "a row has no \"cluster\""},
    {"a.csv", "cluster,name\n1,Nora\n2,Ivan\n", "its labels make no pair"},
    {"a.csv", "cluster,table,name\n1,x,Nora\n1,x,Nora\n",
     "\"table\" must have two different values, and has 1"},
    {"a.csv.xz", "cluster,name\n1,Nora\n1,Nora\n", "labelled/a.csv.xz: cannot read it"},
};

TEST_EACH(a_bad_labelled_file_is_named_with_its_fault, COUNT_OF(bad_files))
{
    write_labelled(bad_files[_i].name, bad_files[_i].text);
    struct outcome outcome = bench("--parts", "accuracy", "--labelled", "labelled");
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, bad_files[_i].message);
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
