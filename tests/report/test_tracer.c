/* What each bolt cost in true pairs. */
#include "tests/support/process.h"
#include "tests/support/report.h"
#include "tests/support/test.h"

/* Of the three true pairs, the x's are alike, the y's share too little, and the z's share nothing. */
#define HEADER "id,person,text\n"
#define FIRST_OF_EACH "x1,x,a b c d\ny1,y,e f g h\nz1,z,i j\n"
#define SECOND_OF_EACH "x2,x,a b c d k\ny2,y,e l m n\nz2,z,o p\nw1,w,a b c d\n"
#define TRUTH "--truth", "person"

static const char *true_pairs_by_node(void)
{
    const char *list = "";
    const json_t *nodes = report_member("out", "run.nodes");
    for (size_t i = 0; i < json_array_size(nodes); i++) {
        const json_t *count = json_object_get(json_array_get(nodes, i), "true_pairs_out");
        list = count ? test_format("%s%lld ", list, json_integer_value(count)) : test_format("%s- ", list);
    }
    return list;
}

TEST(a_true_pair_counts_once_at_each_bolt_that_lets_it_through)
{
    write_text("in.csv", HEADER FIRST_OF_EACH SECOND_OF_EACH);
    doppel_ok("run", "in.csv", TRUTH, "--topology", "rijoin", "--threshold", "0.3", "--set",
              "queue_bytes=1024");
    ck_assert_str_eq(true_pairs_by_node(), "3 2 2 2 1 ");
}

TEST(a_later_run_counts_the_true_pairs_that_its_own_records_make)
{
    write_text("first.csv", HEADER FIRST_OF_EACH "x0,x,a b c d\n");
    write_text("second.csv", HEADER SECOND_OF_EACH);
    doppel_ok("run", "first.csv", TRUTH, "--topology", "rijoin", "--state", "state");
    doppel_ok("run", "second.csv", TRUTH, "--topology", "rijoin", "--state", "state");
    ck_assert_str_eq(true_pairs_by_node(), "4 3 3 3 2 ");
}

TEST_EACH(the_count_falls_from_all_true_pairs_to_those_that_were_found, 2)
{
    doppel_ok("run", source_path("datasets/sample.csv"), "--topology", _i ? "dedup" : "jaccard", "--set",
              "suffix.parallelism=2");
    double before = report_number("out", "pairs.quality.true_pairs");
    ck_assert_double_eq(report_number("out", "run.nodes.0.true_pairs_out"), before);
    for (int node = 1; node <= (_i ? 7 : 5); node++) {
        double after = report_number("out", test_format("run.nodes.%d.true_pairs_out", node));
        /* The score bolt looks for candidates of its own. */
        ck_assert_double_le(after, node == 6 ? report_number("out", "pairs.quality.true_pairs") : before);
        before = after;
    }
    ck_assert_double_eq(before, report_number("out", "pairs.quality.correct_pairs"));
}

TEST(there_is_no_count_without_a_truth_or_after_a_deletion)
{
    write_text("in.csv", HEADER FIRST_OF_EACH SECOND_OF_EACH "x1,x,q r\n");
    doppel_ok("run", "in.csv", "--topology", "jaccard");
    ck_assert_str_eq(true_pairs_by_node(), "- - - - - - ");
    doppel_ok("run", "in.csv", TRUTH, "--topology", "jaccard", "--set", "on_repeated_id=update");
    ck_assert_str_eq(true_pairs_by_node(), "- - - - - - ");
}

/* Across the files, x has four pairs and y one; z has none. */
TEST_EACH(linking_counts_only_the_pairs_across_inputs, 2)
{
    write_text("a.csv", HEADER "x1,x,a b c d\nx2,x,a b c d\nz1,z,i j\nz2,z,i j\ny1,y,e f\n");
    write_text("b.csv", HEADER "x3,x,a b c d\nx4,x,a b c d\ny2,y,g h\n");
    assert_contains(
        doppel_ok("run", "a.csv", "b.csv", "--link", TRUTH, "--topology", _i ? "dedup" : "jaccard").err,
        "precision 1.0000, recall 0.8000, F1 0.8889 (5 true pairs across inputs");
    ck_assert_double_eq(report_number("out", "run.nodes.0.true_pairs_out"), 5);
    ck_assert_double_eq(
        report_number("out", _i ? "clusters.quality.claimed_pairs" : "pairs.quality.claimed_pairs"), 4);
    assert_contains(read_text("out/report.html"), "<h3>y1 ");
    assert_lacks(read_text("out/report.html"), "<h3>z1 ");
}
