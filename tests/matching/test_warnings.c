/* What doppel says when its result looks doubtful. */
#include "tests/matching/crowd.h"
#include "tests/matching/people.h"
#include "tests/support/report.h"

static const char *warnings_given(void)
{
    const json_t *warnings = report_member("out", "warnings");
    const char *kinds = "";
    ck_assert(json_is_array(warnings));
    for (size_t i = 0; i < json_array_size(warnings); i++)
        kinds = test_format("%s%s ", kinds,
                            json_string_value(json_object_get(json_array_get(warnings, i), "kind")));
    return kinds;
}

TEST(a_clear_result_gets_no_warning)
{
    assert_lacks(doppel_ok("run", source_path("datasets/sample.csv")).err, "warning");
    ck_assert_str_eq(warnings_given(), "");
    assert_lacks(read_text("out/report.html"), "id='warnings'");
}

TEST(that_nothing_matched_is_said_in_the_summary_the_page_and_a_programs_log)
{
    write_text("in.csv", "name,born\nAna Paz,1980-03-25\nRui Luz,1991-06-14\nEva Gil,1975-11-02\n");
    const char *summary = doppel_ok("run", "in.csv").err;
    ck_assert_str_eq(warnings_given(), "nothing_matched ");
    assert_contains(summary, "warning    Nothing matched among 3 records.\n");
    assert_contains(summary, "doppel explain");
    assert_contains(read_text("out/report.html"), "<b>Nothing matched among 3 records.</b> If you know");
    assert_contains(doppel_ok("run", "in.csv", "--log-format", "json").err,
                    "Nothing matched among 3 records.");
}

TEST(columns_that_many_share_tell_nothing)
{
    deduplicate(test_format("id,sex,city,type\n%s", crowd_of("$x,$c,$k", 150)));
    assert_contains(warnings_given(), "no_telling_column ");
}

TEST(a_cluster_that_dwarfs_the_rest_is_pointed_out)
{
    const char *csv = test_format("id,name,born,phone\n%s", crowd_of("$g $f,$b,$p", 300));
    for (int row = 0; row < 60; row++)
        csv = test_format("%sx%d,Nora Pickering,1983-04-19,503-611-2048\n", csv, row);
    write_text("in.csv", csv);
    assert_contains(doppel_ok("run", "in.csv").err, "One cluster has 60 records");
    ck_assert_str_eq(warnings_given(), "giant_cluster ");
}

/* Badly typed names, and nothing else, leave many pairs in doubt. */
TEST_EACH(many_pairs_near_the_threshold_are_pointed_out, 2)
{
    people_generate("people.csv", 2000);
    people_rewrite("people.csv", "{ print $1, $2, $3 }", "names.csv");
    if (_i)
        doppel_ok("train", "names.csv");
    doppel_ok("run", "names.csv", _i ? "--model=model.json" : NULL);
    ck_assert_str_eq(warnings_given(), "no_clear_gap ");
}
