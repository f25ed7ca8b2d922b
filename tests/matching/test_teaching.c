/* What the answers to a review teach, and how a learning is foretold and taken back. */
#include <unistd.h>

#include "matching/review/fit_correction.h"
#include "tests/matching/accounts.h"
#include "tests/support/live.h"
#include "tests/support/report.h"

static void teach(void)
{
    for (int round = 0; round < 4; round++)
        answer_next("--next", "25");
}

static void assert_taught(void)
{
    ck_assert_double_gt(cluster_figure("precision"), 0.97);
    ck_assert_double_gt(cluster_figure("recall"), 0.97);
}

TEST(answers_mend_the_pairs_that_no_one_was_asked_about)
{
    deduplicate_accounts();
    teach();
    doppel_ok("train", STATE, "--out", "model.json");
    doppel_ok("report", STATE, "--csv");
    ck_assert_double_lt(cluster_figure("precision"), 0.95);
    doppel_ok("rebuild", STATE);
    assert_taught();
    const char *explanation = doppel_ok("explain", "792-a", "793-b", STATE).out;
    assert_contains(explanation, "correction ");
    assert_contains(explanation, "not the same");

    doppel_ok("train", STATE, "--out", "rebuilt.json");
    assert_contains(read_text("model.json"), "\"answers\": 100,");
    assert_same_lines(strstr(read_text("model.json"), "\"entity\""),
                      strstr(read_text("rebuilt.json"), "\"entity\""));
    deduplicate(accounts(1000, ACCOUNTS), "--truth", "account", "--model", "model.json", "--state", "given");
    assert_taught();
    assert_contains(doppel("decide", "--learn", "--state", "given").err, "was given with --model");
}

TEST(a_running_topology_learns_when_it_is_told_to)
{
    deduplicate_accounts();
    struct process process = doppel_start("run", "-", STATE, "--events", "--truth", "account");
    process_write(&process, accounts(1001, 1));
    await_event(&process, "merge");
    teach();
    doppel_ok("decide", "--learn", STATE);
    doppel_ok("report", STATE, "--csv");
    assert_taught();
    expect_success(process_finish(&process));
}

/* Nearly all the records come after the warm-up, so the shard that learns lacks most of the answers' rows. */
TEST(shards_learn_from_every_answer)
{
    deduplicate(accounts(0, ACCOUNTS), STATE, "--truth", "account", "--shards", "3", "--set", "warm_up=64");
    teach();
    doppel_ok("decide", "--learn", STATE);
    doppel_ok("report", STATE, "--csv");
    assert_taught();
    assert_contains(read_text("out/report.json"), "\"answers\": 100");
}

TEST(a_later_run_learns_from_the_answers)
{
    deduplicate_accounts();
    teach();
    write_text("later.csv", accounts(1001, 1));
    assert_contains(doppel_ok("run", "later.csv", STATE, "--truth", "account").err,
                    "a new model makes 0 merges and ");
    assert_taught();
    write_text("more.csv", accounts(2000, 100));
    assert_lacks(doppel_ok("run", "more.csv", STATE, "--truth", "account").err, "a new model makes");
}

static const char *stored_results(const char *folder)
{
    doppel_ok("report", STATE, "--csv", "--out", folder);
    return results_in(folder);
}

/* The list of changes from one folder's clusters to another's. */
static const char *changes_between(const char *old, const char *new)
{
    return doppel_ok("evaluate", test_format("%s/clusters.csv", new), "--since",
                     test_format("%s/clusters.csv", old))
        .out;
}

TEST(a_dry_run_foretells_what_learning_changes_and_learning_lists_the_same)
{
    deduplicate_accounts();
    teach();
    const char *before = stored_results("before");
    struct outcome foretold = doppel_ok("decide", "--learn", "--dry-run", STATE);
    assert_same_lines(stored_results("after"), before);
    const char *said = doppel_ok("decide", "--learn", "--changes", "changes.csv", STATE).err;
    stored_results("after");
    const char *changes = changes_between("before", "after");
    size_t splits = (count_lines(changes) - 1) / 2; /* all clusters are twos */
    ck_assert_uint_gt(splits, 20);
    assert_same_lines(foretold.out, changes);
    assert_same_lines(read_text("changes.csv"), changes);
    assert_contains(foretold.err, test_format(", 0 would merge and %zu would split", splits));
    assert_contains(said, test_format(", 0 have merged and %zu have split", splits));
    assert_contains(doppel("decide", "changes.csv", "--learn", "--dry-run", STATE).err,
                    "goes with that alone");
}

TEST(a_dry_run_foretells_a_rebuild_beside_a_running_topology_and_tells_no_listener)
{
    deduplicate(accounts(0, ACCOUNTS), STATE, "--ignore", "account", "--threshold", "0.99999");
    struct process process = doppel_start("run", "-", STATE, "--events");
    process_write(&process, "id,name,plan,account\nlast,Zed Quux,gold,9999\n");
    await_event(&process, "\"last\"");
    const char *before = stored_results("before");
    struct outcome foretold = doppel_ok("rebuild", STATE, "--threshold", "0.5", "--dry-run", "--set",
                                        "events=true", "--out", "dry");
    assert_lacks(expect_success(process_finish(&process)).out, "merge");
    assert_same_lines(stored_results("after"), before);
    ck_assert(access("dry", F_OK));
    doppel_ok("rebuild", STATE, "--threshold", "0.5", "--out", "after");
    const char *changes = changes_between("before", "after");
    ck_assert_uint_gt(count_lines(changes), 300);
    assert_same_lines(foretold.out, changes);
    assert_contains(foretold.err, test_format("of 801 clusters, %zu would merge and 0 would split",
                                              count_lines(changes) - 1));
}

/* The decisions stay, so the results to go back to are those just before the learning. */
TEST(each_learning_is_taken_back_in_one_step_though_a_run_has_learnt_unasked)
{
    deduplicate_accounts();
    assert_contains(doppel("decide", "--unlearn", STATE).err, "nothing to take back");
    answer_next("--next", "6");
    deduplicate("id,name,plan,account\nlast,Zed Quux,gold,9999\n", STATE);
    answer_next("--next", "60");
    const char *before = stored_results("before");
    doppel_ok("decide", "--learn", "--changes", "learnt.csv", STATE);
    ck_assert_uint_gt(count_lines(read_text("learnt.csv")), 20);
    doppel_ok("decide", "--learn", STATE); /* with no new answer, it is no step of its own */
    doppel_ok("decide", "--unlearn", "--changes", "unlearnt.csv", STATE);
    assert_same_lines(stored_results("after"), before);
    ck_assert_uint_eq(count_lines(read_text("unlearnt.csv")), count_lines(read_text("learnt.csv")));
    ck_assert_double_eq(report_number("after", "model.correction.answers"), 6);
    doppel_ok("decide", "--unlearn", STATE);
    const char *list = doppel_ok("decide", "--list", STATE).out;
    ck_assert_uint_eq(count_lines(list), 1 + 66);
    assert_lacks(list, ",review");
}

TEST(withdrawn_answers_teach_nothing)
{
    deduplicate_accounts();
    const char *before = results_in("out");
    answer_next("--next", "40");
    doppel_ok("decide", "--learn", STATE);
    write_text("list.csv", doppel_ok("decide", "--list", STATE).out);
    people_rewrite("list.csv", "NR > 1 { $3 = \"none\" } { print }", "none.csv");
    doppel_ok("decide", "none.csv", "--learn", STATE);
    doppel_ok("report", STATE, "--csv");
    assert_same_lines(results_in("out"), before);
}

/* A row for each of the first twos that are one account, or that are not, with `rest` at its end. */
static const char *labels(bool is_same, unsigned count, const char *rest)
{
    struct buffer rows = {0};
    for (unsigned i = 0; count; i++)
        if ((i % 4 != 0) == is_same) {
            buffer_format(&rows, "%u-a,%u-b,%s%s\n", 2 * i, 2 * i + !is_same, is_same ? "same" : "different",
                          rest);
            count--;
        }
    return test_keep_text(&rows);
}

#define AS_REVIEWED ",clerk,2024-05-06T07:08:09Z,review"

/* Gives the rows, learns, and says whether a pair that no row names has been corrected. */
static bool corrects_others(const char *header, const char *rows)
{
    expect_success(doppel_with_input(test_format("%s%s", header, rows), "decide", "-", "--learn", STATE));
    return strstr(doppel_ok("explain", "792-a", "793-b", STATE).out, "correction ");
}

TEST_EACH(labels_that_no_review_asked_for_bind_and_teach_nothing, 2)
{
    deduplicate_accounts();
    if (_i) /* then many of them are open questions too */
        doppel_ok("review", STATE, "--next", "120");
    const char *rows = test_format("%s%s", labels(true, 200, ""), _i ? "" : labels(false, 50, ""));
    ck_assert(!corrects_others("id_a,id_b,decision\n", rows));
    const char *list = doppel_ok("decide", "--list", STATE).out;
    ck_assert_uint_eq(count_lines(list), 1 + count_lines(rows));
    assert_lacks(list, ",review");
    assert_contains(
        doppel_with_input("id_a,id_b,decision\n792-a,793-b,different\n2-a,4-a,same\n", "decide", "-", STATE)
            .err,
        "teaches nothing");
}

/* This is how earlier releases stored and listed all labels. */
TEST_EACH(one_sided_labels_teach_nothing_though_they_claim_to_be_a_reviews, 2)
{
    deduplicate_accounts();
    ck_assert(!corrects_others(LIST_HEADER, labels(_i, 90, AS_REVIEWED)));
    assert_contains(doppel_ok("decide", "--list", STATE).out, AS_REVIEWED "\n");
}

TEST(the_list_of_a_review_teaches_another_state_and_labels_beside_it_do_not_spoil_that)
{
    deduplicate_accounts();
    /* The answers of one moment count as one file, so each round gets a day of its own, and not the clock's.
     */
    const char *list = LIST_HEADER;
    for (int day = 1; day <= 4; day++) {
        const char *answers = answers_to(doppel_ok("review", STATE, "--next", "25").out);
        expect_success(doppel_with_input(answers, "decide", "-", STATE));
        const char *program =
            test_format("NR > 1 { print $0 \",analyst,2024-06-0%dT09:00:00Z,review\" }", day);
        list = test_format("%s%s", list, expect_success(process_run(answers, WORDS("awk", program))).out);
    }
    expect_success(process_run(NULL, WORDS("mv", "state", "first")));
    deduplicate_accounts();
    ck_assert(corrects_others(list, labels(true, 290, AS_REVIEWED)));
    doppel_ok("report", STATE, "--csv");
    assert_taught();
}

TEST(answers_teach_though_their_file_has_labels_too)
{
    deduplicate_accounts();
    teach();
    write_text("list.csv", doppel_ok("decide", "--list", STATE).out);
    people_rewrite("list.csv", "NR > 1 { $3 = \"none\" } { print }", "none.csv");
    doppel_ok("decide", "none.csv", STATE);
    ck_assert(corrects_others(answers_to(read_text("list.csv")), labels(true, 290, "")));
    doppel_ok("report", STATE, "--csv");
    assert_taught();
}

/* The total of a doubtful pair, after a hundred questions of which so many were answered `different`, and
 * the others left as `rest`. */
static int total_after(uint32_t different, enum answer rest)
{
    const float features[PAIR_FEATURE_COUNT] = {[FEATURE_ALWAYS] = 1, [FEATURE_TOTAL] = 0.2F};
    const struct decision answered = {.answer = ANSWER_DIFFERENT, .purpose = PURPOSE_REVIEW};
    struct ledger ledger = {0};
    example_array answers = {0};
    for (uint32_t i = 0; i < 100; i++) {
        ledger_set(&ledger, &(struct decision){2 * i, 2 * i + 1, i < different ? ANSWER_DIFFERENT : rest,
                                               .purpose = PURPOSE_REVIEW});
        if (i < different)
            array_push(&answers, {features, &answered, true});
    }
    struct correction correction = {0};
    correction_fit(&correction, &answers, fit_examples_count_unanswered(&ledger), &(example_array){0},
                   PAIR_FEATURE_COUNT);
    int total = 2 * BIT + correction_apply(&correction, features, PAIR_FEATURE_COUNT);
    free(correction.weights);
    array_free(&answers);
    ledger_free(&ledger);
    return total;
}

TEST(answers_to_one_kind_of_question_alone_do_not_turn_the_rest)
{
    ck_assert_int_gt(total_after(40, ANSWER_NONE), 0);
    ck_assert_int_gt(total_after(40, ANSWER_UNSURE), 0);
    ck_assert_int_lt(total_after(100, ANSWER_NONE), 0);
}

/* Answers the next questions, the first `wrong` of them wrongly. */
static void answer_some_wrongly(const char *count, const char *wrong)
{
    const char *program =
        "NR > 1 && NR <= wrong + 1 { $3 = $3 == \"same\" ? \"different\" : \"same\" } { print }";
    const char *right = answers_to(doppel_ok("review", STATE, "--next", count).out);
    const char *given = expect_success(process_run(right, WORDS("awk", "-F,", "-vOFS=,",
                                                                test_format("-vwrong=%s", wrong), program)))
                            .out;
    expect_success(doppel_with_input(given, "decide", "-", STATE));
}

TEST(a_few_wrong_answers_change_only_their_own_pairs)
{
    deduplicate_accounts();
    for (int round = 0; round < 4; round++)
        answer_some_wrongly("25", "2");
    doppel_ok("rebuild", STATE);
    /* Of the 300 true pairs, the eight may cost eight. */
    ck_assert_double_ge(cluster_figure("precision"), 300.0 / 308);
    ck_assert_double_ge(cluster_figure("recall"), 292.0 / 300);
}
