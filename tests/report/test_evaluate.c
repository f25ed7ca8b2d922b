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
    {"id,cluster_id\na,1\nb,1\nc,NA\nd,NA\ne,-1\n=f,-1\n", NULL, NULL, "1 claimed, 1 correct"},
    {",one,other\n1,a,b\n2,d,e\n", NULL, NULL, "2 claimed, 2 correct"},
    {"Unnamed: 0,one,other\n1,a,b\n", NULL, NULL, "1 claimed, 1 correct"},
    {",,score\na,b,1\n", NULL, NULL, "1 claimed, 1 correct"},
    {",cluster\na,1\nb,1\n", "--clusters", "column_1,cluster", "1 claimed, 1 correct"},
    {"a,b\nd,e\n", NULL, NULL, "2 claimed, 2 correct"},
    {"a,1\nb,1\n", "--clusters", "column_1,column_2", "1 claimed, 1 correct"},
    {"id_a,id_b\na,b\nid_a,id_b\nd,e\n", NULL, NULL, "2 claimed, 2 correct"},
    {"{\"id_a\":\"a\",\"id_b\":\"b\"}\n", NULL, NULL, "1 claimed, 1 correct"},
    {"source_dataset_l,id_l,source_dataset_r,id_r\nx,a,y,b\n", NULL, NULL, "1 claimed, 1 correct"},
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

/* Each labels a with b and d with e as true, and a with c and d with =f as false. */
static const char *const label_files[] = {
    ("id_a,id_b,decision,by\na,b,same,x\na,c,different,x\nd,e,Same,x\nd,'=f,different,x\nb,c,unsure,x\nb,d,,"
     "x\n"
     "a,e,same,x\ne,a,none,x\n"),
    "unique_id_l,unique_id_r,clerical_match_score\na,b,1\na,c,0\nd,e,0.9\nd,=f,0.0\nb,a,1.0\n",
    "label,left,right\n1,a,b\n0,a,c\n1,d,e\n0,d,=f\n",
    ("{\"id1\":\"a\",\"id2\":\"b\",\"is_match\":true}\n{\"id1\":\"a\",\"id2\":\"c\",\"is_match\":false}\n"
     "{\"id1\":\"d\",\"id2\":\"e\",\"is_match\":true}\n{\"id1\":\"d\",\"id2\":\"=f\",\"is_match\":false}\n"),
};

TEST_EACH(only_the_labelled_pairs_count_and_a_false_one_is_no_true_pair, COUNT_OF(label_files))
{
    write_text("labels.txt", label_files[_i]);
    write_text("clusters.csv", "id,cluster_id\na,1\nb,1\nc,1\nd,2\ne,3\n=f,4\ng,5\nh,5\n");
    write_text("pairs.csv", "id_a,id_b\na,b\nc,a\nb,c\ng,h\n");
    for (int form = 0; form < 2; form++) {
        const char *out =
            doppel_ok("evaluate", form ? "pairs.csv" : "clusters.csv", "--true-pairs", "labels.txt").out;
        assert_contains(out, "2 claimed, 1 correct");
        assert_contains(out, "precision 0.5000, recall 0.5000");
        assert_contains(out, "2 true, 2 false");
    }
}

static const struct {
    const char *labels, *said;
} odd_labels[] = {
    {"id_a,id_b,decision\na,b,same\nd,e,same\n", "precision n/a, recall 0.5000"},
    {"id_a,id_b,label\na,b,1\nd,e,1\n", "precision 0.5000, recall 0.5000"},
    {"key,match\na,b\nd,e\n", "precision 0.5000, recall 0.5000"},
    {"id_a,id_b,label\na,b,1\nd,e,7\n", "labels.csv:3: \"7\" is no label"},
    {"id_a,id_b,decision\na,b,same\nb,a,different\n",
     "labels.csv:3: an earlier row gives this pair the opposite"},
};

TEST_EACH(labels_that_are_one_sided_or_wrong_give_no_false_figure, COUNT_OF(odd_labels))
{
    write_text("labels.csv", odd_labels[_i].labels);
    write_text("pairs.csv", "id_a,id_b\na,b\ng,h\n");
    struct outcome outcome = doppel("evaluate", "pairs.csv", "--true-pairs", "labels.csv");
    assert_contains(outcome.status ? outcome.err : outcome.out, odd_labels[_i].said);
}

TEST(files_without_headers_lose_no_row)
{
    write_text("true.csv", "a,b\nc,d\n");
    assert_contains(
        expect_success(doppel_with_input("a,b\n", "evaluate", "-", "--true-pairs", "true.csv", "--no-header"))
            .out,
        "precision 1.0000, recall 0.5000, F1 0.6667");
}

static const struct {
    const char *result, *truth, *flag;
} headers[] = {
    {"id_a,id_b\n1,2\n3,4\n", "1,2\n3,4\n", NULL},
    {"id_a,id_b\n1,2\n3,4\n", "1,2\n3,4\n", "--no-header"},
    {"1,2\n3,4\n", "id_a,id_b\n1,2\n3,4\n", NULL},
    {"1,2\n3,4\n", "id_a,id_b\n1,2\n3,4\n", "--no-header"},
    {"1,2\n3,4\n", "rec1_id,rec2_id\n1,2\n3,4\n", NULL},
    {"key1,key2\n1,2\n3,4\n", "left,right\n1,2\n3,4\n", NULL},
    {"1,2\n3,4\n", "2019,2020\n1,2\n3,4\n", "--header-line=1"},
    {"1,2\n3,4\n", "1;2\n3;4\n", "--columns=x,y"},
    {"id_a,id_b\nrec-1-org,rec-1-dup-0\nrec-2-org,rec-2-dup-0\n",
     "rec-1-org,rec-1-dup-0\nrec-2-org,rec-2-dup-0\n", NULL},
};

TEST_EACH(each_file_has_a_header_or_not_by_its_own_first_row, COUNT_OF(headers))
{
    write_text("result.csv", headers[_i].result);
    write_text("true.csv", headers[_i].truth);
    assert_contains(doppel_ok("evaluate", "result.csv", "--true-pairs", "true.csv", headers[_i].flag).out,
                    "precision 1.0000, recall 1.0000, F1 1.0000 (2 true pairs");
}

static const struct {
    const char *result, *truth, *warning;
} doubts[] = {
    {"id,group\n1,7\n2,7\n", "1,2\n", "--clusters id,group"},
    {"id_a,id_b\n1,2\n", "id,person\n1,2\n", "with --truth person"},
    {"id_a,id_b\n1,2\n3,3\n", "1,2\n", "result.csv: rows that pair an id with itself are left out (1)"},
    {"id_a,id_b\n1,2\n", "1,2\n3,3\n", "true.csv: rows that pair an id with itself"},
    {"id_a,id_b\n1.0,2.0\n", "1,2\n", "one has \"1.0\" and the other \"1\""},
    {"id_a,id_b\n1,2.0\n", "1,2\n", "one has \"2.0\""},
    {"id_a,id_b\nc,d\n", "a,b\nc,d\n", "if it is a pair, add --no-header"},
};

TEST_EACH(a_figure_that_may_be_wrong_comes_with_a_warning, COUNT_OF(doubts))
{
    write_text("result.csv", doubts[_i].result);
    write_text("true.csv", doubts[_i].truth);
    assert_contains(doppel_ok("evaluate", "result.csv", "--true-pairs", "true.csv").err, doubts[_i].warning);
}

TEST(splinks_ids_are_those_of_their_source_datasets)
{
    write_text("links.csv",
               "source_dataset_l,unique_id_l,source_dataset_r,unique_id_r\na,1,b,2\na,2,b,1\na,3,b,3\n");
    write_text("a.csv", "id,person,name\n1,x,n\n2,y,n\n3,z,n\n");
    write_text("b.csv", "id,person,name\n1,y,n\n2,x,n\n3,w,n\n");
    write_text("true.csv", "a:1,b:2\na:2,b:1\n");
    assert_contains(
        doppel_ok("evaluate", "links.csv", "a.csv", "b.csv", "--prefix-ids", "--truth", "person").out,
        "3 claimed, 2 correct");
    assert_contains(doppel_ok("evaluate", "links.csv", "--true-pairs", "true.csv").out,
                    "3 claimed, 2 correct");
    write_text("true.csv", "1,2\n2,1\n");
    struct outcome outcome = doppel("evaluate", "links.csv", "--true-pairs", "true.csv");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "links.csv:3: two source datasets have the id \"2\"");
}

TEST(splinks_labels_fit_a_result_whose_ids_name_no_source_dataset)
{
#define HEADER "source_dataset_l,unique_id_l,source_dataset_r,unique_id_r,clerical_match_score\n"
    write_text("one.csv", HEADER "a,1,a,2,1\na,1,a,3,0\na,4,a,5,1\n");
    write_text("two.csv", HEADER "a,1,b,1,1\na,1,b,2,0\na,2,b,2,1\n");
    write_text("bare.csv", "id,cluster_id\n1,1\n2,1\n3,1\n4,4\n5,5\n6,1\n");
    write_text("prefixed.csv", "id,cluster_id\na.csv:1,1\nb.csv:1,1\nb.csv:2,1\na.csv:2,2\n");
    assert_contains(doppel_ok("evaluate", "bare.csv", "--true-pairs", "one.csv").out, "2 claimed, 1 correct");
    assert_contains(doppel_ok("evaluate", "prefixed.csv", "--true-pairs", "two.csv").out,
                    "2 claimed, 1 correct");
    struct outcome outcome = doppel("evaluate", "bare.csv", "--true-pairs", "two.csv");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "bare.csv:2: two source datasets of the true pairs have the id \"1\"");
}

TEST(join_and_evaluate_read_records_with_the_flags_of_run)
{
    write_text("in.csv", "title\n1!x!Jo\xc6o\n2!x!Jo\xc6o\n");
#define READING                                                                                              \
    "--encoding=cp850", "--separator=!", "--header-line=2", "--columns=id,person,name", "--truth=person"
    doppel_ok("join", "in.csv", READING);
    assert_contains(doppel_ok("evaluate", "out/pairs.csv", "in.csv", READING).out, "1 claimed, 1 correct");
    assert_contains(doppel("join", "in.csv", "--quoting", "odd").err, "quoting: \"odd\" is not a choice");
}

TEST_EACH(the_id_that_costs_febrls_their_truth_is_named, 2)
{
    write_text("in.csv", _i ? "id,text\nTotal,2\nrec-1-org,ana\nrec-1-dup-0,ana\n"
                            : "id,text\nrec-1-org,ana\nrec-1-dup-0,ana\nTotal,2\n");
    const char *message = "the id \"Total\" is not Febrl's";
    assert_contains(doppel_ok("run", "in.csv", "--topology", "jaccard").err, message);
    assert_contains(doppel_ok("join", "in.csv").err, message);
    assert_contains(doppel("evaluate", "out/pairs.csv", "in.csv").err, message);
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

static const char *const bare_truths[][3] = {
    {"id,person\nrec-1-org,x\nrec-1-dup-0,x\nrec-2-org,y\n", "--truth", "person"},
    {"rec_id\nrec-1-org\nrec-1-dup-0\nrec-2-org\n", NULL, NULL},
};

TEST_EACH(the_records_need_no_column_but_the_truth, COUNT_OF(bare_truths))
{
    write_text("people.csv", bare_truths[_i][0]);
    write_text("result.csv", "id_a,id_b\nrec-1-org,rec-1-dup-0\nrec-1-org,rec-2-org\n");
    assert_contains(
        doppel_ok("evaluate", "result.csv", "people.csv", bare_truths[_i][1], bare_truths[_i][2]).out,
        "precision 0.5000, recall 1.0000");
}

TEST(with_link_only_the_pairs_across_files_count)
{
    write_text("left.csv", "id,person,name\na,1,x\nb,1,x\n");
    write_text("right.csv", "id,person,name\nc,1,x\nd,2,x\n");
    write_text("result.csv", "id,cluster_id\na,a\nb,a\nc,a\nd,a\n");
    assert_contains(
        doppel_ok("evaluate", "result.csv", "left.csv", "right.csv", "--truth", "person", "--link").out,
        "4 claimed, 2 correct");
    assert_contains(doppel("evaluate", "result.csv", "left.csv", "--truth", "person", "--link").err,
                    "give two or more files");
}

TEST(since_lists_the_records_whose_companions_changed_whatever_the_clusters_are_called)
{
    write_text("old.csv", "id,cluster_id\na,1\nb,1\nc,2\nd,3\ne,4\nf,4\ng,5\nh,5\ni,6\ngone,1\n");
    write_text("new.csv", "id,cluster_id\nb,z\na,z\nc,y\nd,y\ne,x\nf,w\ng,v\nh,u\ni,u\nfresh,z\n");
    struct outcome outcome = doppel_ok("evaluate", "new.csv", "--since", "old.csv");
    ck_assert_str_eq(
        outcome.out,
        "id,change,old_cluster,new_cluster\nc,merged,c,c\nd,merged,d,c\ne,split,e,e\nf,split,e,f\n"
        "g,split,g,g\nh,regrouped,g,h\ni,merged,i,h\nfresh,added,,b\ngone,removed,a,\n");
    assert_contains(outcome.err, "2 unchanged, 3 merged, 3 split, 1 regrouped, 1 added, 1 removed");
    assert_contains(doppel_ok("evaluate", "new.csv", "--since", "new.csv", "--json").out,
                    "{\"unchanged\": 10, \"merged\": 0,");
    write_text("pairs.csv", "id_a,id_b\na,b\n");
    assert_contains(doppel("evaluate", "new.csv", "--since", "pairs.csv").err, "pairs.csv holds pairs");
}
