/* Files of people that have no names, such as surveys. */
#include "tests/matching/crowd.h"
#include "tests/matching/people.h"

#define ROWS 1800

/* Each of 600 people answers three times. */
static const char *const survey = "function draw(n) { seed = seed * 16807 % 2147483647; return seed % n }"
                                  "BEGIN { seed = 7; for (i = 0; i < 600; i++)"
                                  "    person[i] = 1930 + draw(70) \",\" 1 + draw(12) \",\" (draw(2) ? \"F\" "
                                  ": \"M\") \",\" 100 + draw(60) }";

static const struct stranger {
    const char *headers, *pattern;
    unsigned distinct;
} strangers[] = {
    {"receipt_no,total", "$n,$m", ROWS},
    {"agent_first_name,agent_last_name,agent_email", "$g,$f,$e", 25},
    {"c1,c2,c3", "$g $f,$p,$b", 150},
    {"item_name,item_price", "$t,$m", 60},
    {"depot,depot_street,depot_town", "$o,$a,$c", 15},
};

TEST_EACH(a_column_of_noise_leaves_the_people_of_a_survey_together, COUNT_OF(strangers))
{
    const struct stranger *stranger = &strangers[_i];
    write_text("others.csv", crowd_of(stranger->pattern, stranger->distinct));
    people_rewrite(
        "others.csv",
        test_format("%s { sub(/^[^,]*,/, \"\"); others[NR - 1] = $0 }"
                    "END { print \"id,YOB,MOB,SEX,AREA,%s\"; for (i = 0; i < %d; i++)"
                    "    print \"rec-\" i %% 600 \"-dup-\" i, person[i %% 600], others[draw(%u)] }",
                    survey, stranger->headers, ROWS, stranger->distinct),
        "in.csv");
    doppel_ok("run", "in.csv");
    ck_assert_double_ge(cluster_figure("f1"), 0.97);
}

/* The year of the survey and the age give the year of birth, and the role in the family gives the sex. Yet
 * each row is another person, whom only the columns that go with nothing tell from the rest. */
TEST(columns_that_depend_on_each_other_do_not_pass_for_duplicates)
{
    write_text("empty.csv", "");
    people_rewrite(
        "empty.csv",
        test_format("%s END { print \"id,YOB,wave,age,SEX,kinship,income,account\";"
                    "for (i = 0; i < %d; i++) { wave = 2010 + draw(4); age = 20 + draw(50); wife = draw(2);"
                    "    print i, wave - age, wave, age, (wife ? \"F,wife\" : \"M,husband\"),"
                    "        draw(90000) \".50\", 10000000 + draw(80000000) } }",
                    survey, ROWS),
        "in.csv");
    assert_lacks(doppel_ok("profile", "in.csv").out, "occasion");
}
