/* report.json, the summary and the result files, from a run and from a stored state. */
#include <stdlib.h>

#include "tests/support/process.h"
#include "tests/support/report.h"
#include "tests/support/test.h"

#define JACCARD "--topology", "jaccard"
#define COUNT_PAIRS "{ claimed++; correct += who($1) == who($2) }"

/* By Jaccard similarity: x1 and x2 1, y1 and y2 0.6, z1 and w1 0.5, z1 and z2 0. Nobody knows who u1 is. */
static const char people[] = "id,person,text\n"
                             "x1,x,ana lima\nx2,x,Ana Lima\n"
                             "y1,y,bia rocha rua sol\ny2,y,bia rocha rua lua\n"
                             "z1,z,caio reis porto\nw1,w,davi reis porto\nz2,z,kaio\n"
                             "u1,,ana lima\n";

struct counts {
    double claimed, correct, true_pairs;
};

/* Counts in awk, so that nothing of doppel's is involved. `program` counts `claimed` and `correct`. */
static struct counts count_with_awk(const char *program, const char *result)
{
    static const char *const prelude = "function who(id) { split(id, parts, \"-\"); return parts[2] }"
                                       "FNR == 1 { next } NR == FNR { all += size[who($1)]++; next }";
    char *text =
        expect_success(
            process_run(NULL, WORDS("awk", "-F,",
                                    test_format("%s%s END { print claimed, correct, all }", prelude, program),
                                    "in.csv", result)))
            .out;
    struct counts counts = {.claimed = strtod(text, &text)};
    counts.correct = strtod(text, &text);
    counts.true_pairs = strtod(text, NULL);
    return counts;
}

static void expect_quality(const char *path, struct counts counts)
{
    double precision = counts.correct / counts.claimed, recall = counts.correct / counts.true_pairs;
    ck_assert_double_eq_tol(report_number("out", test_format("%s.precision", path)), precision, 1e-9);
    ck_assert_double_eq_tol(report_number("out", test_format("%s.recall", path)), recall, 1e-9);
    ck_assert_double_eq_tol(report_number("out", test_format("%s.f1", path)),
                            2 * precision * recall / (precision + recall), 1e-9);
}

static void generate_hard_records(void)
{
    doppel_ok("generate", "--originals", "600", "--duplicates", "400", "--changes-per-field", "3",
              "--changes-per-record", "14", "--out", "in.csv");
}

TEST(precision_and_recall_of_pairs_equal_an_independent_count_at_each_threshold)
{
    generate_hard_records();
    doppel_ok("run", "in.csv", JACCARD, "--threshold", "0.15");
    struct counts all = count_with_awk(COUNT_PAIRS, "out/pairs.csv");
    ck_assert(all.correct < all.claimed && all.correct < all.true_pairs);
    expect_quality("pairs.quality", all);
    for (int step = 0; step <= 20; step += 7) {
        ck_assert_double_eq_tol(report_number("out", test_format("pairs.curve.%d.threshold", step)),
                                (15 + step) / 100.0, 1e-9);
        expect_quality(test_format("pairs.curve.%d", step),
                       count_with_awk(test_format("$3 >= 0.%d " COUNT_PAIRS, 15 + step), "out/pairs.csv"));
    }
}

TEST(precision_and_recall_of_clusters_equal_an_independent_count)
{
    generate_hard_records();
    doppel_ok("run", "in.csv");
    expect_quality(
        "clusters.quality",
        count_with_awk("{ claimed += members[$2]++; correct += same[$2, who($1)]++ }", "out/clusters.csv"));
}

TEST(the_best_threshold_is_the_lowest_with_the_highest_f1)
{
    write_text("in.csv", people);
    struct outcome run = doppel_ok("run", "in.csv", JACCARD, "--truth", "person", "--threshold", "0.455");
    assert_contains(run.err,
                    "precision 0.6667, recall 0.6667, F1 0.6667 (3 true pairs, by the truth column)");
    ck_assert_double_eq(report_number("out", "pairs.count"), 5);
    ck_assert_double_eq(report_number("out", "pairs.curve.0.threshold"), 0.46);
    ck_assert_double_eq(report_number("out", "pairs.best.threshold"), 0.51);
    ck_assert_double_eq(report_number("out", "pairs.best.f1"), 0.8);
    ck_assert_double_eq(report_number("out", "pairs.histogram.10"), 1);
    ck_assert_double_eq(report_number("out", "pairs.histogram.12"), 1);
    ck_assert_double_eq(report_number("out", "pairs.histogram.19"), 3);
}

TEST(without_a_truth_the_figures_that_need_one_are_null)
{
    write_text("in.csv", "id,text\nrec-1-org,ana\nrec-1-dup-0,ana\nother,ana\n");
    assert_lacks(doppel_ok("run", "in.csv", JACCARD).err, "precision");
    ck_assert(json_is_null(report_member("out", "pairs.quality")));
    ck_assert(json_is_null(report_member("out", "pairs.best")));
    ck_assert(json_is_null(report_member("out", "pairs.curve.0.recall")));
    ck_assert_double_eq(report_number("out", "pairs.curve.0.pairs"), 3);
}

TEST(labels_are_text_even_when_they_look_like_numbers)
{
    write_text("in.csv", "person,text\n7,a\n07,b\n7,c\n7.0,d\n12345678901,e\n12345678901,f\n0,g\n0,h\nNA,"
                         "i\nNA,j\n9999999,k\n");
    doppel_ok("run", "in.csv", JACCARD, "--truth", "person");
    ck_assert_double_eq(report_number("out", "pairs.quality.true_pairs"), 3);
    ck_assert(json_is_null(report_member("out", "pairs.quality.precision")));
}

TEST(every_row_is_accounted_for)
{
    write_text("in.csv", "id,text\na,ana\nb,ana\na,ana\nc,too,wide\nb,bia\n");
    struct outcome run = doppel_ok("run", "in.csv", JACCARD, "--set", "on_repeated_id=update");
    assert_contains(run.err, "2 (of 5 rows: 1 repeated, 1 rejected, 1 replaced or deleted)");
    assert_contains(read_text("out/rejects.csv"), ",\"c,too,wide\",in.csv\n");
    ck_assert_double_eq(report_number("out", "rows.accepted"), 3);
    ck_assert_str_eq(read_text("out/pairs.csv"), "id_a,id_b,score,run\n");
}

TEST(an_id_stays_text_in_a_spreadsheet_unless_the_csv_is_raw)
{
    write_text("in.csv", "id,text\n=1+1,ana\n\"a,b\",ana\n");
    doppel_ok("run", "in.csv", JACCARD);
    assert_contains(read_text("out/pairs.csv"), "\n'=1+1,\"a,b\",1,1\n");
    doppel_ok("run", "in.csv", JACCARD, "--raw-csv");
    assert_contains(read_text("out/pairs.csv"), "\n=1+1,\"a,b\",1,1\n");
}

TEST(the_page_never_takes_the_place_of_an_input)
{
    write_text("report.html", people);
    ck_assert_int_eq(doppel("run", "report.html", "--out", ".").status, 2);
    ck_assert_str_eq(read_text("report.html"), people);
}

TEST(a_stored_state_gives_the_report_that_its_run_gave)
{
    doppel_ok("run", source_path("datasets/sample.csv"), "--state", "state");
    doppel_ok("report", "--state", "state", "--out", "again");
    ck_assert_str_eq(read_text("again/report.json"), read_text("out/report.json"));
    ck_assert_str_eq(read_text("again/report.html"), read_text("out/report.html"));
    ck_assert_str_eq(process_output(WORDS("ls", "again")), "report.html\nreport.json\n");
    doppel_ok("report", "--state", "state", "--out", "again", "--csv");
    ck_assert_str_eq(read_text("again/clusters.csv"), read_text("out/clusters.csv"));
}

TEST(a_running_topology_can_be_reported_on)
{
    write_text("first.csv", "id,text\na,ana\n");
    doppel_ok("run", "first.csv", JACCARD, "--state", "state");
    struct process service = doppel_start("run", "-", JACCARD, "--state", "state", "--events");
    fputs("id,text\nb,ana\n", service.in);
    fflush(service.in);
    assert_contains(process_read_line(&service), "pair");
    doppel_ok("report", "--state", "state", "--out", "live");
    ck_assert_double_eq(report_number("live", "records"), 2);
    ck_assert(json_is_null(report_member("live", "run")));
    assert_contains(read_text("live/report.html"), ">suffix</text>");
    expect_success(process_finish(&service));
}

static void expect_documented(const char *manual, const json_t *value)
{
    const char *key;
    const json_t *member;
    json_object_foreach((json_t *)value, key, member)
    {
        assert_contains(manual, test_format("`%s`", key));
        if (!strstr(" counters reasons topology model forms ", test_format(" %s ", key)))
            expect_documented(manual, member);
    }
    if (json_array_size(value))
        expect_documented(manual, json_array_get(value, 0));
}

TEST(the_manual_names_every_member_of_the_report)
{
    doppel_ok("run", source_path("datasets/sample.csv"));
    json_t *report = json_load_file("out/report.json", 0, NULL);
    ck_assert_uint_gt(json_object_size(report), 5);
    expect_documented(read_text(source_path("docs/reference/report.md")), report);
    json_decref(report);
}

TEST(the_summary_leads_with_the_answer_and_only_verbose_adds_the_nodes)
{
    write_text("in.csv", people);
    const char *plain = doppel_ok("run", "in.csv", "--state", "state").err;
    ck_assert_ptr_eq(strstr(plain, "records    8\n"), plain);
    assert_lacks(plain, "tuples in");
    ck_assert_double_gt(report_number("out", "run.nodes.1.counters.blocks_joined"), 0);
    assert_lacks(doppel_ok("report", "--state", "state").err, "tuples in");
    const char *const commands[] = {"report", "rebuild"};
    for (size_t i = 0; i < COUNT_OF(commands); i++)
        assert_contains(strstr(doppel_ok(commands[i], "--state", "state", "--verbose").err, "\nresults "),
                        "tuples in");
}
