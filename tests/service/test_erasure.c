/* Where an erased person could come back from, or stay behind. */
#include <unistd.h>

#include "tests/matching/crowd.h"
#include "tests/server/api.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define QUIXOTE "Alonso Quixote,aq@mail.example"
#define UPDATE "--set=on_repeated_id=update"

static bool is_anywhere(const char *text)
{
    return !process_run(NULL, WORDS("grep", "-rq", text, "state", "out")).status;
}

static const struct {
    const char *flag, *before, *id, *after;
} refeeds[] = {
    /* Another row has changed. */
    {UPDATE, "id,name,email\n1,Ana,a@b.example\n7," QUIXOTE "\n", "7",
     "id,name,email\n1,Anna,a@b.example\n7," QUIXOTE "\n"},
    /* The file has gained a column, and one that is no evidence has changed. */
    {"--ignore=exported", "id,name,email,exported\n7," QUIXOTE ",monday\n1,Ana,,\n", "7",
     "id,name,email,exported,town\n7," QUIXOTE ",tuesday,Toboso\n"},
    /* The file holds its earlier versions too. */
    {UPDATE, "id,name,email\n1,Ana,\n7,Alonso Quixote,\n7," QUIXOTE "\n", "7",
     "id,name,email\n1,Anna,\n7,Alonso Quixote,\n7," QUIXOTE "\n"},
    /* It had a rejected row, which would now find its id free. */
    {"--verbose", "id,name,email\n1,Ana,\n7," QUIXOTE "\n7,Don Quixote,\n", "7",
     "id,name,email\n2,Rui,\n7," QUIXOTE "\n7,Don Quixote,\n"},
    /* One of its own cells has changed. */
    {"--verbose", "id,name,email,town\n7," QUIXOTE ",Toboso\n1,Ana,,\n", "7",
     "id,name,email,town\n7," QUIXOTE ",Argamasilla\n"},
    /* It has no id, and has moved to another line. */
    {"--verbose", "name,email\nAna,a@b.example\n" QUIXOTE "\n", "in.csv:2",
     "name,email\n" QUIXOTE "\nRui,\n"},
};

TEST_EACH(a_forgotten_row_stays_out_when_its_file_is_read_again, COUNT_OF(refeeds))
{
    write_text("in.csv", refeeds[_i].before);
    doppel_ok("run", "in.csv", "--state", "state", refeeds[_i].flag);
    doppel_ok("forget", refeeds[_i].id, "--state", "state");
    doppel_ok("rebuild", "--state", "state");
    write_text("in.csv", refeeds[_i].after);
    const char *said = doppel_ok("run", "in.csv", "--state", "state").err;
    assert_contains(said, "row kept out: it was forgotten");
    assert_contains(said, " kept out as forgotten");
    ck_assert(!is_anywhere("Quixote"));

    doppel_ok("run", "in.csv", "--state", "state", "--reread", "--readmit");
    assert_contains(read_text("out/records.csv"), QUIXOTE);
    assert_lacks(doppel_ok("run", "in.csv", "--state", "state", "--reread").err, "row kept out");
}

TEST(a_forgotten_id_is_free_for_another_row_and_a_client_can_send_the_record_back)
{
    write_text("in.csv", "id,name,email\n7," QUIXOTE "\n8,Sancho Panza,\n");
    struct api api = api_start("in.csv", "--state", "state");
    api_settle(&api);
    api_post(&api, "/api/records/delete", "{'ids':['7','8']}");
    api_post(&api, "/api/records", "{'records':[{'id':'8','values':{'name':'Sancho Panza'}}]}");
    live_stop(&api.process);
    write_text("in.csv", "id,name,email\n7,Ana Paz,\n8,Sancho Panza,\n");
    assert_contains(doppel_ok("run", "in.csv", "--state", "state").err, "1 repeated");
    ck_assert_str_eq(read_text("out/deduplicated.csv"), "id,name,email\n8,Sancho Panza,\n7,Ana Paz,\n");
}

static const struct {
    const char *flag, *tuesday;
    int status; /* of forget */
} histories[] = {
    {UPDATE, "7,Don Quixote,dq@post.example,", 0},
    {"--set=delete_when=op=delete", "7,,,delete", 2},
};

/* The old file comes to a topology that does not update. */
TEST_EVERY_CASE(an_older_version_stays_out_after_an_update_or_a_deletion, COUNT_OF(histories))
{
    write_text("monday.csv", "id,name,email,op\n1,Ana,,\n7," QUIXOTE ",\n");
    write_text("tuesday.csv", test_format("id,name,email,op\n%s\n", histories[_i].tuesday));
    doppel_ok("run", "monday.csv", "tuesday.csv", "--state", "state", histories[_i].flag,
              "--set=compact_after=0");
    ck_assert_int_eq(doppel("forget", "7", "--state", "state").status, histories[_i].status);
    assert_contains(
        doppel_ok("run", "monday.csv", "--reread", "--state", "state", "--set=on_repeated_id=reject").err,
        "monday.csv:3: row kept out");
    ck_assert(!is_anywhere("Quixote"));
    doppel_ok("run", "monday.csv", "--reread", "--readmit", "--state", "state");
    doppel_ok("run", "tuesday.csv", "--reread", "--readmit", "--state", "state", UPDATE);
    assert_lacks(read_text("out/records.csv"), QUIXOTE);
}

TEST(a_forgotten_row_does_not_replace_the_person_who_was_given_its_id)
{
    write_text("monday.csv", "id,name,email\n1,Ana,\n1,Anna,\n7," QUIXOTE "\n");
    doppel_ok("run", "monday.csv", "--state", "state", UPDATE);
    doppel_ok("forget", "7", "--state", "state");
    write_text("in.csv", "id,name,email\n7,Rui Paz,\n");
    assert_contains(doppel_ok("run", "in.csv", "--state", "state").err,
                    "in.csv:2: row kept out: its id was forgotten; if someone else has that id now");
    doppel_ok("run", "in.csv", "--state", "state", "--reread", "--readmit");
    doppel_ok("run", "monday.csv", "--state", "state", "--reread");
    assert_contains(read_text("out/records.csv"), "7,Rui Paz");
    ck_assert(!is_anywhere("Quixote"));
}

TEST(an_update_that_comes_after_the_erasure_stays_out)
{
    write_text("in.csv", "id,name,email\n1,Ana,\n7," QUIXOTE "\n");
    doppel_ok("run", "in.csv", "--state", "state");
    doppel_ok("forget", "7", "--state", "state");
    write_text("in.csv", "id,name,email\n1,Ana,\n7,Don Quixote,\n7,Don Quixote,,broken\n");
    assert_contains(doppel_ok("run", "in.csv", "--state", "state", UPDATE).err, "2 kept out");
    ck_assert(!is_anywhere("Quixote"));
}

TEST(a_broken_row_with_a_forgotten_id_is_not_kept_among_the_rejects)
{
    write_text("in.csv", "id,name,email\n1,Ana,\n7," QUIXOTE "\n");
    doppel_ok("run", "in.csv", "--state", "state");
    doppel_ok("forget", "7", "--state", "state");
    write_text("in.csv", "id,name,email\n1,Ana,\n7," QUIXOTE ",broken\n");
    assert_contains(doppel_ok("run", "in.csv", "--state", "state").err, "in.csv:3: row kept out");
    ck_assert(!is_anywhere("Quixote"));
}

TEST(a_rejected_row_that_shows_no_id_is_found_by_its_text)
{
    write_text("in.csv",
               "name,email,id\nAna,,1\n" QUIXOTE ",7\n" QUIXOTE ",\nQuixote, Don,,7\nPanza, Sancho,,77\n");
    doppel_ok("run", "in.csv", "--state", "state");
    doppel_ok("forget", "7", "--state", "state");
    doppel_ok("run", "in.csv", "--state", "state", "--reread");
    ck_assert(!is_anywhere("Quixote"));
    assert_contains(read_text("out/rejects.csv"), "Sancho");
}

TEST(two_states_keep_different_hashes_of_one_row)
{
    const char *url = own_redis_start(NULL).url, *const names[] = {"a", "b"}, *hashes[2];
    write_text("in.csv", "id,name,email\n7," QUIXOTE "\n");
    for (int i = 0; i < 2; i++) {
        doppel_ok("run", "in.csv", "--redis", url, "--name", names[i]);
        doppel_ok("forget", "7", "--redis", url, "--name", names[i]);
        hashes[i] = redis_cli("HKEYS", test_format("%s:forgotten", names[i]));
        ck_assert_uint_eq(count_lines(hashes[i]), 2);
    }
    assert_lacks(hashes[0], test_format("%.32s", hashes[1]));
}

/* In the second case the id never had a record. */
TEST_EACH(a_deletion_takes_the_text_of_the_rejected_rows_with_its_id, 2)
{
    write_text("a.csv", test_format("id,name,op\n1,Ana,\n%s7,Don Quixote,,x\n8,Sancho,,x\n",
                                    _i ? "" : "7,Quixote,\n"));
    write_text("b.csv", "id,name,op\n7,,delete\n");
    doppel_ok("run", "a.csv", "--state", "state", "--set", "delete_when=op=delete");
    ck_assert(is_anywhere("Don Quixote"));
    doppel_ok("run", "b.csv", "--state", "state");
    ck_assert(!is_anywhere("Quixote"));
    ck_assert_uint_eq(count_lines(read_text("out/rejects.csv")), 3);
    assert_contains(read_text("out/rejects.csv"), "Sancho");
}

static bool exists(const char *path)
{
    return !access(path, F_OK);
}

TEST(result_files_that_are_no_longer_written_go_and_the_users_own_stay)
{
    write_text("in.csv", "id,name,email\n1,Ana,a@b.example\n7," QUIXOTE "\n");
    doppel_ok("run", "in.csv", "--state", "state");
    write_text("out/matches.csv", "mine");
    doppel_ok("forget", "7", "--state", "state");
    assert_contains(doppel_ok("rebuild", "--state", "state", "--topology", "jaccard").err,
                    "removed out/records.csv");
    ck_assert_str_eq(process_output(WORDS("ls", "out")),
                     "matches.csv\npairs.csv\nrejects.csv\nreport.html\nreport.json\n");
}

/* In the second case only a rejected row is erased. */
TEST_EACH(a_report_leaves_a_runs_files_until_they_hold_something_erased, 2)
{
    write_text("in.csv", test_format("id,name,email\n1,Ana,a@b.example\n7," QUIXOTE "%s\n", _i ? ",x" : ""));
    doppel_ok("run", "in.csv", "--state", "state");
    doppel_ok("report", "--state", "state");
    ck_assert(exists("out/records.csv"));
    doppel_ok("forget", "7", "--state", "state");
    doppel_ok("report", "--state", "state");
    ck_assert(!is_anywhere("Quixote"));
    ck_assert(exists("out/changes.csv"));
}

static const char *filler_hashes(void)
{
    const char *script = "import json\n"
                         "model = json.load(open('out/report.json'))['model']\n"
                         "print(*(one for role in model['roles'] for one in role['filler_hashes']), end='')";
    doppel_ok("report", "--state", "state");
    return process_output(WORDS("python3", "-c", script));
}

TEST(a_fillers_hash_goes_with_the_last_record_that_holds_it)
{
    const char *rows = "", *ids = "";
    char *others = test_format("%s", crowd_of("$f,$g,$b", 40));
    for (int row = 0; row < 40; row++) {
        const char *line = strsep(&others, "\n");
        rows = test_format("%sf%d%s,212-555-0100\n", rows, row, strchr(line, ','));
        ids = row ? test_format("%s f%d", ids, row) : ids;
    }
    write_text("in.csv", test_format("id,last,first,born,phone\n%s%s", crowd_of("$f,$g,$b,$p", 300), rows));
    doppel_ok("run", "in.csv", "--state", "state");
    const char *hash = filler_hashes();
    ck_assert(*hash && is_anywhere(hash));
    process_output(WORDS("sh", "-c", "$0 forget --state state $1", program_path(), ids));
    ck_assert_str_eq(filler_hashes(), hash);
    doppel_ok("forget", "--state", "state", "f0");
    ck_assert_str_eq(filler_hashes(), "");
    ck_assert(!is_anywhere(hash));
    doppel_ok("run", "in.csv", "--state", "state");
    ck_assert(!is_anywhere(hash));
}
