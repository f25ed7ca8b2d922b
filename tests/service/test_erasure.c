/* Where an erased person could come back from, or stay behind. */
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

TEST(two_states_keep_different_hashes_of_one_row)
{
    const char *url = own_redis_start(NULL).url, *const names[] = {"a", "b"}, *hashes[2];
    write_text("in.csv", "id,name,email\n7," QUIXOTE "\n");
    for (int i = 0; i < 2; i++) {
        doppel_ok("run", "in.csv", "--redis", url, "--name", names[i]);
        doppel_ok("forget", "7", "--redis", url, "--name", names[i]);
        hashes[i] = redis_cli("HKEYS", test_format("%s:forgotten", names[i]));
        ck_assert_uint_eq(count_lines(hashes[i]), 1);
    }
    ck_assert_str_ne(hashes[0], hashes[1]);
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
