/* doppel review: how it asks its questions, as a list and in a terminal. */
#include <pty.h>
#include <signal.h>
#include <unistd.h>

#include "tests/matching/accounts.h"
#include "tests/support/report.h"

TEST(an_open_question_is_no_decision_and_outlasts_an_update)
{
    const char *csv = "id,name,born\na,Ana Maria Paz,1980-03-25\nb,Ana Paz,1980-03-25\n";
    deduplicate(csv, STATE, "--set", "on_repeated_id=update");
    assert_contains(doppel_ok("review", STATE, "--next", "1").out, "\na,b,");
    ck_assert_str_eq(doppel_ok("decide", "--list", STATE).out, LIST_HEADER);
    deduplicate("id,name,born\nb,Ana M Paz,1980-03-25\n", STATE);
    expect_success(doppel_with_input("id_a,id_b,decision\na,b,same\n", "decide", "-", STATE));
    assert_contains(doppel_ok("decide", "--list", STATE).out, "Z,review\n");
}

TEST(a_question_comes_again_until_it_has_an_answer)
{
    deduplicate_accounts();
    const char *first = doppel_ok("review", STATE, "--next", "1").out;
    assert_contains(first, "id_a,id_b,score\n");
    ck_assert_str_eq(doppel_ok("review", STATE, "--next", "1").out, first);
    const char *pair = strchr(first, '\n');
    pair = test_format("%.*s", (int)(strrchr(pair, ',') - pair), pair);
    expect_success(
        doppel_with_input(test_format("id_a,id_b,decision%s,unsure\n", pair), "decide", "-", STATE));
    assert_lacks(doppel_ok("review", STATE, "--next", "2000").out, pair);
}

TEST(review_needs_a_terminal_or_next)
{
    assert_contains(doppel("review", STATE).err, "there is no terminal to ask on; --next N");
}

struct sitting {
    struct process process;
    int terminal;
};

static struct sitting sit_down(const char *flags)
{
    struct sitting sitting;
    int screen;
    char name[64];
    ck_assert(
        !openpty(&sitting.terminal, &screen, name, NULL, &(struct winsize){.ws_row = 24, .ws_col = 50}));
    sitting.process = process_start(WORDS("sh", "-c", "exec \"$0\" review --state state $2 <\"$1\" >\"$1\"",
                                          program_path(), name, flags));
    return sitting;
}

/* Types the key, if there is one, and returns what is shown up to the next prompt. */
static const char *type(const struct sitting *sitting, const char *key)
{
    ck_assert_int_eq(write(sitting->terminal, key, strlen(key)), (ssize_t)strlen(key));
    struct buffer shown = {0};
    while (!strstr(buffer_text(&shown), "and save: ")) {
        ssize_t got = read(sitting->terminal, buffer_reserve(&shown, 256), 256);
        ck_assert_int_gt(got, 0);
        shown.size += (size_t)got;
    }
    return test_keep_text(&shown);
}

static const char *const sittings[] = {"", "--audit"};

TEST_EACH(a_terminal_takes_a_key_for_each_answer_and_a_signal_loses_none, COUNT_OF(sittings))
{
    deduplicate_accounts();
    struct sitting sitting = sit_down(sittings[_i]);
    const char *first = strstr(type(&sitting, ""), "Question 1");
    assert_lacks(first, "account");
    assert_contains(type(&sitting, "y"), "Question 2");
    ck_assert_str_eq(strstr(type(&sitting, "b"), "Question"), first);
    type(&sitting, "N");
    assert_contains(type(&sitting, "?u"), "Question 3");
    kill(sitting.process.pid, _i ? SIGHUP : SIGINT);
    assert_contains(expect_success(process_finish(&sitting.process)).err, "stored 2 answers");
    const char *list = doppel_ok("decide", "--list", STATE).out;
    assert_contains(list, ",different,");
    assert_contains(list, ",unsure,");
    assert_contains(list, _i ? ",audit\n" : ",review\n");
}

TEST(the_terminal_marks_the_differences_and_gets_no_control_character_from_a_record)
{
    deduplicate("id,name,born,note\n"
                "a,Ana Maria Paz,1980-03-25,\x1b[2Jone two three four five six seven\n"
                "b,Ana Paz,1980-03-25,\n",
                STATE);
    struct sitting sitting = sit_down("--audit");
    const char *shown = type(&sitting, "");
    assert_contains(shown, "* name  Ana \x1b[1;4mMaria\x1b[m Paz ");
    assert_contains(shown, "\n  born  1980-03-25 ");
    assert_contains(shown, "\n  note  \\x1b[2Jone two ");
    assert_contains(shown, "\n        three four five ");
    ck_assert_int_eq(write(sitting.terminal, "y", 1), 1);
    assert_contains(expect_success(process_finish(&sitting.process)).err, "stored 1 answer;");
    doppel_ok("report", STATE);
    ck_assert_double_eq(report_number("out", "estimate.precision.low"), 1);
}
