/* doppel decide: what people say of pairs, against what the matcher says. */
#include "tests/matching/people.h"
#include "tests/support/live.h"

#define HEADER "id,name,born,phone\n"
#define PEOPLE                                                                                               \
    HEADER "a,Ana Paz,1980-03-25,84 99123 4567\n"                                                            \
           "b,Anna Paz,1980-03-25,84 99123 4567\n"                                                           \
           "c,Rui Luz,1991-06-14,11 98877 1020\n"                                                            \
           "d,Rui Luz,14/06/1991,11 98877 1020\n"                                                            \
           "e,Teo Gomes,1955-11-02,21 97001 3355\n"                                                          \
           "f,Ivo Braga,2001-01-30,31 96543 8899\n"
#define UNAIDED "a a c c e f "
#define STATE "--state", "state"

static struct outcome decide(const char *rows)
{
    return doppel_with_input(test_format("id_a,id_b,decision\n%s", rows), "decide", "-", STATE, "--by",
                             "clerk");
}

static const char *stored_clusters(void)
{
    doppel_ok("report", STATE, "--csv");
    return cluster_ids();
}

static const char *decided(const char *rows)
{
    expect_success(decide(rows));
    return stored_clusters();
}

static const char *listed(void)
{
    return doppel_ok("decide", "--list", STATE).out;
}

static void begin(void)
{
    ck_assert_str_eq(deduplicate(PEOPLE, STATE), UNAIDED);
}

TEST(same_merges_whole_clusters_and_different_splits_one)
{
    begin();
    ck_assert_str_eq(decided("b,d,same\n"), "a a a a e f ");
    ck_assert_str_eq(decided("a,b,different\n"), "a b b b e f ");
    assert_lacks(read_text("out/pairs.csv"), "a,b,");
    ck_assert_str_eq(decided("b,a,none\nb,d,none\n"), UNAIDED);
    ck_assert_uint_eq(count_lines(read_text("out/pairs.csv")), 3);
    ck_assert_uint_eq(count_lines(listed()), 1);
}

TEST(different_binds_through_a_chain_of_same)
{
    begin();
    ck_assert_str_eq(decided("a,e,same\ne,f,same\nf,b,different\n"), "a b c c a a ");
    doppel_ok("rebuild", STATE);
    ck_assert_str_eq(cluster_ids(), "a b c c a a ");
}

static const struct {
    const char *rows, *message;
} refusals[] = {
    {"c,d,different\nc,nobody,same\n", "stdin:3: no record has the id \"nobody\""},
    {"c,d,different\n\nc,e,maybe\n", "stdin:4: \"maybe\" is no decision"},
    {"c,d,different\nc,c,same\n", "stdin:3: both ids are \"c\""},
    {"c,d,different\nc,e,same,and more\n", "stdin:3: "},
    {"c,d,different\na,e,different\n", "since it was decided that \"a\" is \"e\"; first withdraw that"},
    {"c,d,different\nc,e,same\nd,a,same\n",
     "stdin:4: \"a\" and \"d\" cannot be the same, since it was decided that \"c\" is \"e\", \"a\" is \"e\", "
     "\"c\" is not \"d\""},
};

TEST_EACH(a_wrong_row_is_refused_by_its_line_and_nothing_is_applied, COUNT_OF(refusals))
{
    begin();
    expect_success(decide("a,e,same\n"));
    const char *before = listed();
    struct outcome outcome = decide(refusals[_i].rows);
    ck_assert_int_eq(outcome.status, STATUS_USAGE);
    assert_contains(outcome.err, refusals[_i].message);
    ck_assert_str_eq(listed(), before);
    ck_assert_str_eq(stored_clusters(), "a a c c a f ");
}

TEST(a_file_needs_the_three_columns_and_may_leave_questions_open)
{
    begin();
    assert_contains(doppel_with_input("id_a,id_b,score\na,b,0.5\n", "decide", "-", STATE).err,
                    "has no column \"decision\"");
    expect_success(decide(""));
    write_text("sheet.csv", "score;ID_B;ID_A;Decision\n0.5;a;b;\n0.1;e;f;Same\n0.9;c;d;unsure\n");
    doppel_ok("decide", "sheet.csv", STATE);
    ck_assert_str_eq(stored_clusters(), "a a c c e e ");
}

#define MANY 15000

/* With ids as long as these, the list has over 1 MB. */
TEST_EACH(a_list_of_any_size_is_read_whole_or_not_at_all, 2)
{
    struct buffer csv = {0}, rows = {0};
    buffer_append_text(&csv, "id,code\n");
    for (int i = 0; i < 200; i++)
        buffer_format(&csv, "%040d,%d\n", i, i * 7919);
    for (int a = 0, count = 0; count < MANY; a++)
        for (int b = a + 1; b < 200 && count < MANY; b++, count++)
            buffer_format(&rows, "%040d,%040d,different\n", a, b);
    const char *records = test_keep_text(&csv), *decisions = test_keep_text(&rows);
    deduplicate(records, STATE);
    struct process running = _i ? doppel_start("run", "-", STATE, "--events") : (struct process){0};
    if (_i) {
        process_write(&running, "id,code\nx,1\ny,1\n");
        await_event(&running, "merge");
    }
    assert_contains(decide(test_format("%snobody,else,same\n", decisions)).err,
                    test_format("stdin:%d: ", MANY + 2));
    ck_assert_uint_eq(count_lines(listed()), 1);
    expect_success(decide(decisions));
    if (_i)
        expect_success(process_finish(&running));
    write_text("list.csv", listed());
    ck_assert_uint_eq(count_lines(read_text("list.csv")), MANY + 1);
    deduplicate(records, "--state", "other");
    doppel_ok("decide", "list.csv", "--state", "other");
    ck_assert(!strcmp(doppel_ok("decide", "--list", "--state", "other").out, read_text("list.csv")));
}

TEST(decisions_outlast_updates_later_runs_backups_and_rebuilds)
{
    begin();
    expect_success(decide("a,b,different\ne,f,same\n"));
    write_text("later.csv", HEADER "b,Ana Paz,1980-03-25,84 99123 4567\n"
                                   "e,Teo Gomes Neto,1955-11-02,\n"
                                   "f,Ivo Braga Filho,2001-01-30,\n");
    doppel_ok("run", "later.csv", STATE, "--set", "on_repeated_id=update");
    const char *expected = "a c c b e e "; /* an update moves its record to the end */
    ck_assert_str_eq(cluster_ids(), expected);
    doppel_ok("backup", "copy", STATE);
    doppel_ok("rebuild", "--state", "copy", "--set", "batch_size=1");
    ck_assert_str_eq(cluster_ids(), expected);
}

TEST(forgetting_a_record_takes_its_decisions)
{
    begin();
    ck_assert_str_eq(decided("a,e,same\ne,f,same\nc,d,different\n"), "a a c d a a ");
    doppel_ok("forget", "e", STATE);
    ck_assert_str_eq(stored_clusters(), "a a c d f ");
    ck_assert_uint_eq(count_lines(listed()), 2);
}

TEST(the_list_gives_another_state_the_same_decisions)
{
    const char *csv = PEOPLE "=1+1,Lia Reis,1970-07-07,41 95555 0101\n";
    deduplicate(csv, STATE);
    const char *expected = decided("=1+1,f,same\nc,d,different\n"), *list = listed();
    assert_contains(list, "id_a,id_b,decision,by,time,purpose\nc,d,different,clerk,20");
    assert_contains(list, "f,'=1+1,same");
    deduplicate(csv, "--state", "other");
    expect_success(doppel_with_input(list, "decide", "-", "--state", "other"));
    doppel_ok("report", "--state", "other", "--csv");
    ck_assert_str_eq(cluster_ids(), expected);
}

TEST(an_answer_that_is_given_as_a_correction_teaches_nothing)
{
    deduplicate(PEOPLE, STATE);
    assert_contains(doppel_ok("review", STATE, "--next", "9").out, "\na,b,");
    expect_success(
        doppel_with_input("id_a,id_b,decision,purpose\na,b,different,correction\na,f,same,review\n", "decide",
                          "-", "--learn", STATE));
    assert_lacks(listed(), "Z,review\n");
    doppel_ok("train", STATE, "--out", "model.json");
    assert_lacks(read_text("model.json"), "\"correction\"");
}

TEST(with_one_to_one_a_decided_partner_takes_the_place_of_another)
{
    write_text("left.csv", HEADER "a,Ana Paz,1980-03-25,84 99123 4567\nc,Rui Luz,1991-06-14,11 98877 1020\n");
    write_text("right.csv", HEADER "b,Ana Paz,1980-03-25,84 99123 4567\ne,Teo Gomes,1955-11-02,\n");
    doppel_ok("run", "left.csv", "right.csv", "--link", "--one-to-one", STATE);
    ck_assert_str_eq(cluster_ids(), "a c a e ");
    ck_assert_str_eq(decided("a,e,same\n"), "a c b a ");
    doppel_ok("rebuild", STATE);
    ck_assert_str_eq(cluster_ids(), "a c b a ");
    ck_assert_str_eq(decided("a,e,none\n"), "a c a e ");
}

TEST(a_running_topology_announces_decisions_and_keeps_them_through_a_crash)
{
    struct process process = live_start("-", STATE);
    process_write(&process, PEOPLE);
    await_event(&process, "\"merged_id\":\"d\"");
    expect_success(decide("a,b,different\n"));
    assert_contains(await_event(&process, "unpair"), "\"id_a\":\"a\",\"id_b\":\"b\"");
    assert_contains(await_event(&process, "split"), "\"into\":[\"a\",\"b\"]");
    ck_assert_int_eq(decide("e,f,different\nf,e,same\n").status, STATUS_USAGE);
    expect_success(decide("a,b,none\ne,f,same\n"));
    assert_contains(await_event(&process, "\"pair\""), "\"id_a\":\"a\",\"id_b\":\"b\"");
    await_event(&process, "\"merged_id\":\"f\"");
    process_kill_family(&process);
    ck_assert_str_eq(stored_clusters(), "a a c c e e ");
    ck_assert_uint_eq(count_lines(read_text("out/pairs.csv")), 3);
}

TEST(a_topology_without_clusters_takes_no_decisions)
{
    write_text("in.csv", PEOPLE);
    doppel_ok("run", "in.csv", "--topology", "jaccard", STATE);
    assert_contains(decide("a,b,same\n").err, "has no cluster bolt");
}
