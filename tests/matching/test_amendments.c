/* A large state's new model adds links, and withdraws none unless it clearly rejects many. */
#include "matching/matcher/amendment.h"
#include "matching/matcher/periods.h"
#include "matching/matcher/schedule.h"
#include "tests/matching/harness.h"
#include "tests/matching/people.h"
#include "tests/support/report.h"

static void shift_priors(struct matcher *matcher, int bits)
{
    for (enum rival rival = 0; rival < RIVAL_COUNT; rival++)
        matcher->model.priors[rival] += bits * BIT;
    periods_set_standard(matcher);
}

TEST(a_model_that_changes_many_verdicts_needs_a_revision)
{
    struct matcher *matcher = harness_learn_generated(1);
    ck_assert(amendment_will_do(matcher));
    shift_priors(matcher, -20);
    ck_assert(!amendment_will_do(matcher));
    struct buffer said = {0};
    ck_assert_uint_gt(matcher->link_count, 250);
    for (size_t i = 0; i < matcher->kept.edges.count; i += 2)
        matcher->kept.edges.items[i].match.kind = MATCH_NONE;
    shift_priors(matcher, 20);
    ck_assert(!amendment_will_do(matcher));

    size_t before = matcher->kept.edges.count;
    amendment_make(matcher, &said);
    ck_assert(amendment_will_do(matcher));
    ck_assert_uint_gt(matcher->kept.edges.count, before + 100);
    ck_assert_uint_eq(said.size / sizeof(struct match), matcher->kept.edges.count - before + 2);
    buffer_free(&said);
    harness_close();
}

static const char *go_on_in(const char *state, const char *setting)
{
    process_output(WORDS("cp", "-r", "first", state));
    doppel_ok("run", "second.csv", "--state", state, "--out", state, "--set", setting);
    ck_assert_double_eq(report_number(state, "run.nodes.6.counters.models_learnt"), 1);
    return results_in(state);
}

TEST(a_large_state_keeps_its_scores_at_any_batch_size_and_with_shards)
{
    doppel_ok("generate", "--originals", "110000", "--duplicates", "35000", "--changes-per-record", "9",
              "--changes-per-field", "2", "--out", "in.csv");
    people_rewrite("in.csv", test_format("NR <= %u", STEADY_FROM + 100), "first.csv");
    people_rewrite("in.csv", test_format("NR == 1 || NR > %u", STEADY_FROM + 100), "second.csv");
    doppel_ok("run", "first.csv", "--state", "first", "--out", "before");
    assert_same_lines(go_on_in("small", "batch_size=777"), go_on_in("plain", "threads=1"));
    process_output(WORDS("cp", "-r", "first", "shards"));
    doppel_ok("run", "second.csv", "--state", "shards", "--out", "shards", "--set", "shards=2");
    for (const char *const *out = WORDS("plain/pairs.csv", "shards/pairs.csv"); *out; out++)
        ck_assert_str_eq(
            process_output(WORDS("awk", "-F,",
                                 "NR == FNR { now[$1, $2] = $3; next } ($1, $2) in now && now[$1, $2] != $3",
                                 *out, "before/pairs.csv")),
            "");
    ck_assert_double_gt(report_number("shards", "pairs.quality.f1"),
                        report_number("plain", "pairs.quality.f1") - 0.005);
}
