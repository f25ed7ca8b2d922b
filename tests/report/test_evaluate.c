#include "tests/support/process.h"
#include "tests/support/report.h"
#include "tests/support/test.h"

/* Four true pairs: three among a, b and c, and d with e. */
#define PEOPLE "id,person,name\na,1,x\nb,1,x\nc,1,x\nd,2,x\ne,2,x\n=f,3,x\n"
#define TRUE_PAIRS "left,right\na,b\na,c\nc,b\nd,e\n"

static const struct {
    const char *file, *flag, *columns, *counts;
} results[] = {
    {"id_a,id_b,score\na,b,1\nb,a,1\na,a,1\nd,e,1\nc,'=f,1\n", NULL, NULL, "3 claimed, 2 correct"},
    {"match_probability,unique_id_l,unique_id_r,cluster_l\n0.9,a,b,1\n0.8,a,d,1\n", NULL, NULL,
     "2 claimed, 1 correct"},
    {"one;other\na;b\nb;c\n", NULL, NULL, "2 claimed, 2 correct"},
    {"w,x,y\n1,a,b\n", "--pairs", "x,y", "1 claimed, 1 correct"},
    {"id,cluster_id\na,a\nb,a\nc,c\nd,a\ne,e\n", NULL, NULL, "3 claimed, 1 correct"},
    {"Cluster ID,confidence,Id\n0,1,a\n0,1,b\n0,1,c\n,,d\n,,e\n", NULL, NULL, "3 claimed, 3 correct"},
    {"group,key\n7,d\n7,e\n", "--clusters", "key,group", "1 claimed, 1 correct"},
    {"id_a,id_b\n", NULL, NULL, "0 claimed, 0 correct"},
};

TEST_EACH(either_kind_of_truth_gives_the_same_counts_for_any_tools_file, COUNT_OF(results))
{
    write_text("people.csv", PEOPLE);
    write_text("true.csv", TRUE_PAIRS);
    write_text("result.csv", results[_i].file);
    const char *by_column = doppel_ok("evaluate", "result.csv", "people.csv", "--truth", "person",
                                      results[_i].flag, results[_i].columns)
                                .out;
    const char *by_pairs =
        doppel_ok("evaluate", "result.csv", "--true-pairs", "true.csv", results[_i].flag, results[_i].columns)
            .out;
    assert_contains(by_column, results[_i].counts);
    assert_contains(by_pairs, results[_i].counts);
    assert_contains(by_column, "(4 true pairs");
    assert_contains(by_pairs, "(4 true pairs");
}

TEST(files_without_headers_lose_no_row)
{
    write_text("true.csv", "a,b\nc,d\n");
    assert_contains(
        expect_success(doppel_with_input("a,b\n", "evaluate", "-", "--true-pairs", "true.csv", "--no-header"))
            .out,
        "precision 1.0000, recall 0.5000, F1 0.6667");
}

TEST_EACH(a_runs_own_files_score_as_its_report_says, 2)
{
    const char *sample = source_path("datasets/sample.csv"), *kind = _i ? "clusters" : "pairs";
    doppel_ok("run", sample, "--topology", _i ? "dedup" : "jaccard");
    json_t *quality =
        json_loads(doppel_ok("evaluate", test_format("out/%s.csv", kind), sample, "--json").out, 0, NULL);
    ck_assert(json_equal(quality, report_member("out", test_format("%s.quality", kind))));
    json_decref(quality);
}

static const struct {
    const char *file, *flag, *value, *message;
} refusals[] = {
    {"id_a,id_b\na,b\na,z\n", "--truth", "person", "result.csv:3: no record has the id \"z\""},
    {"id_a,id_b\na,b\nc,d\na,b,c\n", "--truth", "person", "result.csv:4: "},
    {"id,cluster_id\na,1\na,2\n", "--truth", "person",
     "result.csv:3: an earlier row puts this record in another"},
    {"id\na\n", "--truth", "person", "name two of its columns"},
    {"id_a,id_b\na,b\n", NULL, NULL, "people.csv has no truth"},
    {"id_a,id_b\na,b\n", "--true-pairs", "result.csv", "give one truth"},
};

TEST_EACH(what_cannot_be_scored_is_refused_with_its_place, COUNT_OF(refusals))
{
    write_text("people.csv", PEOPLE);
    write_text("result.csv", refusals[_i].file);
    struct outcome outcome =
        doppel("evaluate", "result.csv", "people.csv", refusals[_i].flag, refusals[_i].value);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, refusals[_i].message);
    ck_assert_str_eq(outcome.out, "");
}
