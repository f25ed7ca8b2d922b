/* doppel review --audit, and the estimate that its answers give in the report. */
#include "tests/matching/accounts.h"
#include "tests/support/report.h"

static void assert_interval_holds(const char *name)
{
    ck_assert_double_le(report_number("out", test_format("estimate.%s.low", name)), cluster_figure(name));
    ck_assert_double_ge(report_number("out", test_format("estimate.%s.high", name)), cluster_figure(name));
}

TEST(an_audit_gives_intervals_that_hold_the_truth_until_the_pairs_are_judged_again)
{
    deduplicate_accounts();
    ck_assert(json_is_null(report_member("out", "estimate")));
    answer_next("--audit", "--next", "100");
    answer_next("--audit", "--next", "100");
    assert_contains(doppel_ok("report", STATE, "--csv").err, "audit");
    assert_interval_holds("precision");
    ck_assert_double_ge(report_number("out", "estimate.precision.answers"), 160);
    ck_assert_double_lt(report_number("out", "estimate.precision.high"), 0.95);
    assert_contains(read_text("out/report.html"), "Estimated precision");
    assert_lacks(doppel_ok("decide", "--list", STATE).out, ",review");

    doppel_ok("decide", "--learn", STATE);
    doppel_ok("report", STATE, "--csv");
    ck_assert(json_is_null(report_member("out", "estimate")));
    ck_assert(!report_member("out", "model.correction"));
}

static double audit_figure(const char *path)
{
    const json_t *figure = report_member("out", test_format("estimate.%s", path));
    return figure ? json_number_value(figure) : 0;
}

TEST(audits_with_learning_between_them_each_hold_the_truth)
{
    deduplicate_accounts();
    for (int round = 0; round < 3; round++) {
        const char *questions = doppel_ok("review", STATE, "--audit", "--next", "2000").out;
        doppel_ok("report", STATE);
        ck_assert(json_is_null(report_member("out", "estimate")));
        /* Of the first 80 questions, 4 are skipped and 6 are unsure. */
        write_text("all.csv", answers_to(questions));
        people_rewrite("all.csv",
                       "NR > 5 && NR < 12 { $3 = \"unsure\" } NR == 1 || (NR > 5 && NR <= 81) { print }",
                       "some.csv");
        doppel_ok("decide", "some.csv", STATE);
        assert_contains(doppel_ok("report", STATE, "--csv").err, "unsure, and so left out: 10\n");
        assert_contains(read_text("out/report.html"), "left out: <b>10</b>");
        assert_interval_holds("precision");
        ck_assert_double_eq(audit_figure("precision.answers") + audit_figure("recall.answers"), 70);
        ck_assert_double_eq(audit_figure("unanswered"), 10);
        answer_next("--next", "5");
        doppel_ok("decide", "--learn", STATE);
    }
}

TEST(the_answers_to_an_audit_that_learning_has_ended_teach_nothing)
{
    deduplicate_accounts();
    const char *questions = doppel_ok("review", STATE, "--audit", "--next", "100").out;
    doppel_ok("decide", "--learn", STATE);
    assert_contains(
        expect_success(doppel_with_input(answers_to(questions), "decide", "-", "--learn", STATE)).err,
        "asked for 100 of them");
    doppel_ok("report", STATE);
    ck_assert(!report_member("out", "model.correction"));
}
