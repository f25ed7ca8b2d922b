/* doppel run, as its user sees it. */
#include <jansson.h>
#include <sys/stat.h>

#include "tests/support/corpus.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#define JACCARD "--topology", "jaccard"

static struct outcome run_on(const char *csv, const char *threshold)
{
    write_text("in.csv", csv);
    return doppel_ok("run", "in.csv", JACCARD, "--threshold", threshold, "--verbose");
}

static const char *const cases[][3] = {
    /* similarity equal to the threshold is a pair, and just under it is not */
    {"id,text\n1,aa bb\n2,aa bb xx yy zz\n", "0.4", "1,2,0.4,1\n"},
    {"id,text\n1,aa bb\n2,aa bb xx yy zz\n", "0.400000000001", ""},
    /* a record is a set, whatever the columns, case and accents */
    {"id,a,b\n1,João Paz,paz\n2,PAZ,joao\n", "1", "1,2,1,1\n"},
    /* empty cells and placeholders are no evidence, but a placeholder among words is a word */
    {"id,a,b\n1,,\n2,,\n3,NULL,N/A\n4,NULL,N/A\n5,na rua,\n6,NA rua,\\N\n", "1", "5,6,1,1\n"},
    /* ids stay as typed, and are no evidence */
    {"Rec_ID,name\n007,ana\n\"a,b\",ana\nana,rui\n", "0.1", "007,\"a,b\",1,1\n"},
    /* without an id column, rows go by their numbers, rejected ones counted */
    {"name,city\nana,natal\nx,y,z\nana,natal\n", "1", "1,3,1,1\n"},
    {"id,name\n", "0.5", ""},
};

TEST_EACH(small_files_give_their_pairs, COUNT_OF(cases))
{
    run_on(cases[_i][0], cases[_i][1]);
    ck_assert_str_eq(read_text("out/pairs.csv"), test_format("id_a,id_b,score,run\n%s", cases[_i][2]));
}

TEST(a_repeated_row_is_skipped_and_a_reused_id_is_rejected)
{
    struct outcome outcome = run_on("id,name\n1,ana paz\n1,ana paz\n1,rui luz\n2,ana paz\n,no id\n", "1");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n");
    const char *rejects = read_text("out/rejects.csv");
    assert_contains(rejects, "\n4,\"an earlier row has its id");
    assert_contains(rejects, "\"1,rui luz\",in.csv\n6,its id is empty,\",no id\",in.csv\n");
    assert_contains(outcome.err, "in.csv:4: an earlier row has its id");
    assert_contains(outcome.err, "--prefix-ids");
    assert_contains(outcome.err, "2 (of 5 rows: 1 repeated, 2 rejected)");
}

TEST(inputs_share_one_id_space_unless_ids_are_prefixed)
{
    write_text("a.csv", "id,name,city\n1,ana,natal\n");
    write_text("b.csv", "city;id;name\nNatal;1;Ana\n");
    doppel_ok("run", "a.csv", "b.csv", JACCARD);
    ck_assert_uint_eq(count_lines(read_text("out/rejects.csv")), 2);
    doppel_ok("run", "a.csv", "b.csv", JACCARD, "--prefix-ids");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "a.csv:1,b.csv:1\n");
}

TEST(row_numbers_of_several_inputs_are_prefixed)
{
    write_text("a.csv", "name\nana\n");
    expect_success(doppel_with_input("name\nrui\nana\n", "run", "a.csv", "-", JACCARD));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "a.csv:1,stdin:2\n");
}

TEST(the_truth_and_ignored_columns_are_no_evidence)
{
    write_text("in.csv", "key,who,name,note\na,p1,ana,x\nb,p1,ana,y\nc,p1,rui,x\nd,p2,ana,x\n");
    struct outcome outcome = doppel_ok("run", "in.csv", JACCARD, "--threshold", "0.1", "--id", "key",
                                       "--truth", "who", "--ignore", "note");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "a,b\na,d\nb,d\n");
    assert_contains(outcome.err, "precision 0.3333, recall 0.3333, F1 0.3333 (3 true pairs");
}

TEST(the_summary_and_the_report_give_each_bolts_tuples)
{
    struct outcome outcome =
        run_on("rec_id, name\nrec-1-org, ana paz\nrec-1-dup-0, ana paz\nrec-1-dup-1, rui\n", "1");
    assert_contains(outcome.err, "\nsuffix                 1             1");
    assert_contains(outcome.err, "0 reorderings, 2 reorderings avoided");
    assert_contains(outcome.err, "precision 1.0000, recall 0.3333, F1 0.5000");
    ck_assert_str_eq(outcome.out, "");

    json_t *report = json_load_file("out/report.json", 0, NULL);
    int records = 0, pairs = 0, spout_in = 0, blocking_in = 0;
    ck_assert(!json_unpack(report, "{si s{si} s{s[{si}{si}]}}", "records", &records, "pairs", "count", &pairs,
                           "run", "nodes", "tuples_in", &spout_in, "tuples_in", &blocking_in));
    ck_assert(records == 3 && pairs == 1 && spout_in == 3 && blocking_in == 3);
    json_decref(report);
}

TEST(a_pair_is_announced_as_soon_as_its_later_record_arrives)
{
    struct process process = doppel_start("run", "-", JACCARD, "--events");
    process_write(&process, "id,name\n7,ana paz\n\"9\"\"1\",ana paz luz\n");
    ck_assert_str_eq(process_read_line(&process),
                     "{\"event\":\"pair\",\"id_a\":\"7\",\"id_b\":\"9\\\"1\",\"score\":0.666667}\n");
    process_write(&process, "8,paz luz rui\n");
    assert_contains(process_read_line(&process), "\"id_b\":\"8\",\"score\":0.5}");
    ck_assert_str_eq(expect_success(process_finish(&process)).out, "");
}

/* More than the spool holds, so its room must be given back and used again. */
TEST(a_long_pipe_is_read_to_its_end)
{
    struct buffer csv = {0};
    buffer_append_text(&csv, "id,name,filler\n");
    for (int row = 0; row < 20000; row++)
        buffer_format(&csv, "%d,n%d,%01000d\n", row, row % 19999, row);
    expect_success(doppel_with_input(test_keep_text(&csv), "run", "-", JACCARD, "--ignore", "filler"));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "0,19999\n");
}

static const struct {
    const char *words[5], *message;
} misuses[] = {
    {{"in.csv", "--threshold", "0"}, "threshold: \"0\" is out of range"},
    {{"in.csv", "--treshold", "1"}, "did you mean \"--threshold\"?"},
    {{"in.csv", "--out"}, "--out needs a value"},
    {{"in.csv", "--ignore", "nam"}, "in.csv: --ignore: there is no column \"nam\"; did you mean \"name\"?"},
    {{"in.csv", "--ignore", "name"}, "no column to compare"},
    {{"in.csv", "--set", "blocking.parallelism=2"}, "stateful"},
    {{"in.csv", "--state", "s", "--redis", "unix://r"}, "not both"},
    {{"absent.csv"}, "cannot read absent.csv: No such file"},
    {{"\033[2J.csv"}, "cannot read \\x1b[2J.csv"},
    {{"."}, "is a folder"},
    {{"in.csv", "other.csv"}, "other.csv shares nothing to compare"},
    {{"pairs.csv", "--out", "."}, "would overwrite the input pairs.csv"},
};

TEST_EACH(misuse_is_refused_with_status_2_and_no_results, COUNT_OF(misuses))
{
    write_text("in.csv", "id,name\n1,ana\n");
    write_text("pairs.csv", "id,name\n1,ana\n");
    write_text("other.csv", "id,price\n2,19.90\n");
    const char *const *words = misuses[_i].words;
    struct outcome outcome = doppel("run", JACCARD, words[0], words[1], words[2], words[3], words[4]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, misuses[_i].message);
    ck_assert(stat("out", &(struct stat){0}));
}

TEST(help_has_examples_and_the_version_a_number)
{
    assert_contains(doppel_ok("--help").out, "\n  run ");
    assert_contains(doppel_ok("run", "--help").out, "Examples:\n  doppel run people.csv\n");
    ck_assert_str_eq(doppel_ok("--version").out, "doppel " DOPPEL_VERSION "\n");
    assert_contains(doppel("rn").err, "did you mean \"run\"?");
}
