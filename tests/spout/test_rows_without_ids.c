/* Rows that go by their numbers, and come to a state for the second time. */
#include "tests/support/process.h"
#include "tests/support/test.h"

#define MONDAY "name,town\nAna Paz,Natal\nRui Luz,Recife\nEva Gil,Natal\nIvo Reis,Olinda\n"
#define STATE "--state", "state"

static const char *const edits[] = {
    "name,town\nAnna Paz,Natal\nRui Luz,Recife\nEva Gil,Natal\nIvo Reis,Olinda\n",
    "name,town\nIvo Reis,Olinda\nEva Gil,Natal\n",
    "town,name,age\nNatal,Ana Paz,30\nRecife,Rui Luz,41\nNatal,Eva Gil,52\n",
    "name,town\nA,a\nB,b\nC,c\nD,d\nE,e\nRui Luz,Recife\nEva Gil,Natal\nIvo Reis,Olinda\n",
};

TEST_EACH(an_edited_file_is_refused_with_the_ways_out, COUNT_OF(edits))
{
    write_text("in.csv", MONDAY);
    doppel_ok("run", "in.csv", STATE);
    write_text("in.csv", edits[_i]);
    struct outcome outcome = doppel("run", "in.csv", STATE);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "rows are stored already; feed only the new rows");
    assert_contains(doppel_ok("report", STATE).err, "records    4\n");
    write_text("renamed.csv", edits[_i]);
    assert_contains(doppel_ok("run", "renamed.csv", STATE).err,
                    test_format("this run added %zu", count_lines(edits[_i]) - 1));
}

TEST(an_edited_file_is_refused_from_a_pipe_too)
{
    expect_success(doppel_with_input(MONDAY, "run", "-", STATE));
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        struct outcome outcome = doppel_with_input(edits[i], "run", "-", STATE);
        ck_assert_int_eq(outcome.status, 2);
        assert_contains(outcome.err, "rows are stored already; feed only the new rows");
    }
    assert_contains(expect_success(doppel_with_input(MONDAY, "run", "-", STATE, "--reread")).err,
                    "4 repeated");
}

TEST(a_pipe_is_compared_with_the_files_that_came_before)
{
    write_text("in.csv", MONDAY);
    doppel_ok("run", "in.csv", STATE);
    ck_assert_int_eq(doppel_with_input(edits[0], "run", "-", STATE).status, 2);
    assert_contains(expect_success(doppel_with_input(edits[1], "run", "-", STATE)).err, "records    6;");
}

TEST(another_days_rows_under_the_same_name_are_added_with_their_duplicates)
{
    write_text("in.csv", MONDAY);
    doppel_ok("run", "in.csv", STATE);
    write_text("in.csv",
               "name,town\nLeo Sol,Natal\nAna Paz,Natal\nBia Mar,Recife\nRui Luz,Recife\nKai Rio,Natal\n");
    assert_contains(doppel_ok("run", "in.csv", STATE).err, "records    9;");
}

TEST(a_pipe_that_is_sent_again_goes_on_from_where_it_was)
{
    expect_success(doppel_with_input(MONDAY, "run", "-", STATE));
    const char *said = expect_success(doppel_with_input(MONDAY "Leo Sol,Natal\n", "run", "-", STATE)).err;
    assert_contains(said, "its first 4 rows already");
    assert_contains(said, "records    5;");
}

TEST(a_single_row_that_is_piped_twice_is_a_duplicate)
{
    for (int sent = 0; sent < 2; sent++)
        expect_success(doppel_with_input("name,cpf\nAna Paz,11144477735\n", "run", "-", STATE));
    assert_contains(read_text("out/cpf.csv"), ",duplicate,");
}
