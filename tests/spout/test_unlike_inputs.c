/* Inputs with different columns, --map, and reference lists. */
#include "tests/support/live.h"
#include "tests/support/test.h"

#define SPLIT                                                                                                \
    "id,first_name,last_name,born,street,city,zip\n"                                                         \
    "1,Nora,Quill,1980-03-25,9 Elm St,Portland,97201\n"                                                      \
    "2,Ivo,Brandt,1971-07-02,14 Birch Ave,Denver,80203\n"                                                    \
    "3,Ada,Frost,1992-11-30,220 Lake Rd,Boston,02108\n"
#define WHOLE_HEADER "rec_id,Full Name,DOB,Mailing Address,Segment\n"
#define WHOLE                                                                                                \
    WHOLE_HEADER "a,\"Quill, Nora\",03/25/1980,\"9 Elm Street, Portland 97201\",gold\n"                      \
                 "b,Ivo Brandt,07/02/1971,\"14 Birch Avenue, Denver 80203\",basic\n"                         \
                 "c,Leo Marsh,05/19/1966,\"5 Hill Ct, Tulsa 74103\",basic\n"

static void write_inputs(void)
{
    write_text("split.csv", SPLIT);
    write_text("whole.csv", WHOLE);
}

static const char *columns_of(const char *file, const char *columns)
{
    return process_output(
        WORDS("sh", "-c", "tail -n +2 \"out/$0\" | cut -d, -f\"$1\" | paste -sd' '", file, columns));
}

static void assert_refused(struct outcome outcome, const char *message)
{
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, message);
}

/* In one run; on two days; and on the second day of a state that is past its warm-up. */
TEST_EACH(columns_are_lined_up_by_their_roles, 3)
{
    write_inputs();
    if (_i)
        doppel_ok("run", "split.csv", "--state", "state", "--set", _i == 1 ? "warm_up=1000" : "warm_up=2");
    const char *said = doppel_ok("run", "split.csv", "whole.csv", "--state", "state").err;
    ck_assert_str_eq(columns_of("clusters.csv", "1,2"), "1,1 2,2 3,3 a,1 b,2 c,c\n");
    assert_contains(said, "whole.csv: \"Full Name\" is lined up with \"first_name\", \"last_name\"\n");
    assert_contains(said, "whole.csv: \"Mailing Address\" is lined up with \"street\", \"city\", \"zip\"\n");
    assert_contains(said, "(--map NAME=COL does that): \"Segment\"\n");
    assert_contains(read_text("out/records.csv"),
                    "id,first_name,last_name,born,street,city,zip,Full Name,DOB,Mailing Address,Segment\n");
    assert_contains(read_text("out/records.csv"),
                    "\n3,1,3,Ada,Frost,1992-11-30,220 Lake Rd,Boston,02108,,,,\n");
    doppel_ok("rebuild", "--state", "state", "--set", "warm_up=1000");
    ck_assert_str_eq(columns_of("clusters.csv", "1,2"), "1,1 2,2 3,3 a,1 b,2 c,c\n");
    assert_contains(doppel_ok("profile", "split.csv", "whole.csv").out, "Mailing Address");
}

TEST(map_renames_and_joins_and_is_remembered)
{
    write_text("a.csv", "id,name,code\n1,Nora Quill,K7\n");
    write_text("b.csv", "key,x,y,ref\n2,Nora,Quill,K7\n3,NA,Frost,Z1\n");
    doppel_ok("run", "a.csv", "b.csv", "--map", "id=key,name=x+y,code=ref", "--state", "state", "--topology",
              "jaccard", "--set", "qualify_terms=true");
    write_text("c.csv", "ref,y,x,key\nZ1,Frost,,4\n");
    doppel_ok("run", "c.csv", "--state", "state");
    ck_assert_str_eq(columns_of("pairs.csv", "1-3"), "1,2,1 3,4,1\n");

    doppel_ok("rebuild", "--state", "state", "--topology", "dedup", "--set", "map=name=x+y");
    assert_contains(read_text("out/records.csv"), ",2,Nora Quill,K7,Nora,Quill\n");
    assert_refused(doppel("run", "a.csv", "b.csv", "--map", "name=x+z"), "--map name=x+z fits no input");
}

TEST(inputs_that_share_nothing_are_refused_and_change_no_state)
{
    write_inputs();
    write_text("parts.csv", "id,sku,price\n7,X-200,19.90\n");
    assert_refused(doppel("run", "split.csv", "parts.csv"),
                   "parts.csv shares nothing to compare with the other inputs");
    doppel_ok("run", "split.csv", "--state", "state");
    assert_refused(doppel("run", "parts.csv", "--state", "state"),
                   "nothing to compare with the stored records");
    doppel_ok("report", "--state", "state", "--csv");
    assert_lacks(read_text("out/records.csv"), "sku");
}

TEST(an_input_without_ids_goes_by_row_numbers_unless_rows_are_updated)
{
    write_inputs();
    write_text("bare.csv", "first_name,last_name,born\nNora,Quill,1980-03-25\n");
    assert_contains(doppel_ok("run", "bare.csv", "split.csv").err, "bare.csv has no id column");
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "bare.csv:1 1 2 3\n");
    assert_refused(doppel("run", "split.csv", "bare.csv", "--set", "on_repeated_id=update"),
                   "bare.csv lacks the id column \"id\"");
}

TEST(a_state_may_gain_its_cpfs_later_and_remembers_no_refused_setting)
{
    write_inputs();
    doppel_ok("run", "split.csv", "--state", "state");
    assert_refused(doppel("run", "split.csv", "--state", "state", "--cpf", "zip"), "were not checked");
    write_text("more.csv", "id,last_name,cpf\n4,Paz,529.982.247-25\n5,Luz,52998224725\n");
    doppel_ok("run", "more.csv", "--state", "state");
    ck_assert_str_eq(columns_of("cpf.csv", "1,3"), "1,missing 2,missing 3,missing 4,new 5,duplicate\n");
}

TEST(a_large_state_reads_a_column_that_only_its_newest_rows_have)
{
    write_text(
        "first.csv",
        process_output(
            WORDS("awk", "BEGIN { print \"id,code\"; for (i = 0; i < 70000; i++) print i \",\" i * 7919 }")));
    write_text("second.csv",
               process_output(WORDS("awk", "BEGIN { print \"id,code,extra\"; for (i = 0; i < 40; i++) print "
                                           "\"n\" i \",\" i \",box\" i \"@mail.example\" }")));
    doppel_ok("run", "first.csv", "--state", "state");
    assert_contains(doppel_ok("run", "second.csv", "--state", "state").err, "extra=email");
}

TEST(a_given_model_lets_a_state_gain_a_column)
{
    write_inputs();
    doppel_ok("train", "split.csv", "--out", "model.json");
    doppel_ok("run", "split.csv", "--model", "model.json", "--state", "state");
    write_text("more.csv", "id,first_name,last_name,born,street,city,zip,plan\n4,Nora,Quill,1980-03-25,9 Elm "
                           "St,Portland,97201,gold\n");
    doppel_ok("run", "more.csv", "--state", "state");
    doppel_ok("rebuild", "--state", "state");
    ck_assert_str_eq(columns_of("clusters.csv", "2"), "1 2 3 1\n");
}

#define TWIN_ROW "d,\"Quill, Nora\",03/25/1980,\"9 Elm Street, Portland 97201\",gold\n"

TEST(each_record_gets_its_reference_row_and_no_two_of_those_merge)
{
    write_inputs();
    write_text("whole.csv", WHOLE TWIN_ROW);
    const char *said = doppel_ok("run", "split.csv", "--reference", "whole.csv", "--state", "state", "--set",
                                 "merge_rule=newest")
                           .err;
    assert_contains(said, "4 rows; of the other records, 2 match one and 1 match none");
    assert_contains(read_text("out/matches.csv"), "id,reference_id,score\n1,a,0.9");
    assert_contains(read_text("out/matches.csv"), "\n3,,\n");
    ck_assert_str_eq(columns_of("clusters.csv", "1,2"), "a,a b,b c,c d,d 1,a 2,b 3,3\n");
    assert_contains(read_text("out/deduplicated.csv"),
                    ",Ivo Brandt,07/02/1971,\"14 Birch Avenue, Denver 80203\",basic\n");

    write_text(
        "later.csv",
        "id,first_name,last_name,born,zip\n4,Leo,Marsh,1966-05-19,74103\n5,Nora,Quill,1980-03-25,97201\n");
    for (int rebuilds = 0; rebuilds < 2; rebuilds++) {
        rebuilds ? doppel_ok("rebuild", "--state", "state")
                 : doppel_ok("run", "later.csv", "--state", "state");
        ck_assert_str_eq(columns_of("matches.csv", "1,2"), "1,a 2,b 3, 4,c 5,a\n");
        assert_contains(read_text("out/clusters.csv"), "\nd,d,");
    }
}

TEST(only_the_reference_changes_its_rows_and_they_never_expire)
{
    write_text("whole.csv", WHOLE);
    write_text("feed.csv", "rec_id,Full Name,op,at\na,Someone Else,,2020-01-01\nb,,delete,2020-01-01\n"
                           "1,Uma Reyes,,2020-01-01\n2,Kai Oduya,,2021-01-01\n"
                           "3,Bo Lindqvist,,2021-01-01\n4,Zia Haddad,,2021-01-01\n");
    doppel_ok("run", "feed.csv", "--reference", "whole.csv", "--state", "state", "--set",
              "on_repeated_id=update", "--set", "delete_when=op=delete", "--expire", "30d", "--expire-column",
              "at");
    ck_assert_str_eq(columns_of("clusters.csv", "1"), "a b c 2 3 4\n");
    ck_assert_uint_eq(count_lines(read_text("out/rejects.csv")), 3);
    assert_contains(read_text("out/rejects.csv"), "a row of the reference has its id");

    write_text("whole.csv", WHOLE_HEADER "c,Leo Marsh,05/19/1966,\"8 Dale Rd, Waco 76701\",basic\n");
    doppel_ok("run", "feed.csv", "--reference", "whole.csv", "--state", "state");
    ck_assert_str_eq(columns_of("changes.csv", "1,2"), "c,changed\n");
    assert_refused(doppel("run", "whole.csv", "--reference", "./whole.csv"),
                   "both an input and the reference");
    assert_refused(doppel("run", "feed.csv", "--reference", "whole.csv", "--topology", "jaccard"),
                   "needs a topology with a cluster bolt");
}

TEST(a_live_source_meets_the_reference)
{
    write_inputs();
    struct process process = live_start("-", "--reference", "whole.csv", "--columns",
                                        "id,first_name,last_name,born,street,city,zip");
    process_write(&process, "3,Ada,Frost,1992-11-30,220 Lake Rd,Boston,02108\n");
    await_event(&process, "{\"event\":\"record\",\"id\":\"3\",\"cluster_id\":\"3\"}");
    process_write(&process, "2,Ivo,Brandt,1971-07-02,14 Birch Ave,Denver,80203\n");
    await_event(&process, "{\"event\":\"merge\",\"cluster_id\":\"b\",\"merged_id\":\"2\"}");
    process_write(&process, "1,Nora,Quill,1980-03-25,9 Elm St,Portland,97201\n");
    await_event(&process, "{\"event\":\"record\",\"id\":\"1\",\"cluster_id\":\"a\"}");
    expect_success(process_finish(&process));
    ck_assert_str_eq(columns_of("matches.csv", "1,2"), "3, 2,b 1,a\n");
}
