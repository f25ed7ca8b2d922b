/* doppel train, run --model and doppel explain. */
#include "tests/matching/people.h"

#define ROWS                                                                                                 \
    "id,name,born,city\n1,Ana Paz,1980-03-25,Natal\n2,Rui Luz,1991-06-14,Natal\n3,Anna Paz,25/3/1980,\n"

#define PRODUCTS                                                                                             \
    "id,product,description\n1,Swift kettle 2 l,steel kettle with a red lid\n"                               \
    "2,Swift steel kettle 2 l,kettle with a red lid\n3,Quill toaster T440,white toaster with four slots\n"

TEST(a_trained_model_scores_other_people_from_the_first_record_on)
{
    people_generate("people.csv", 3000);
    doppel_ok("train", "people.csv");
    doppel_ok("generate", "--originals", "900", "--duplicates", "300", "--seed", "2", "--out", "others.csv");
    assert_contains(doppel_ok("run", "others.csv", "--model", "model.json", "--verbose").err,
                    "0 models learnt");
    ck_assert_double_ge(cluster_figure("f1"), 0.995);
}

TEST(a_model_reads_back_unchanged_and_holds_no_value)
{
    write_text("in.csv", ROWS);
    doppel_ok("train", "in.csv", "--set", "weights=city=0.5", "--set", "same_if_equal=born,name+city");
    assert_contains(read_text("model.json"), "joined_rules");
    assert_lacks(read_text("model.json"), "paz");
    doppel_ok("run", "in.csv", "--model", "model.json", "--state", "state", "--set",
              "same_if_equal=city+name");
    doppel_ok("train", "--state", "state", "--out", "again.json");
    ck_assert_str_eq(read_text("again.json"),
                     process_output(WORDS("sed", "/fixed/s/false/true/", "model.json")));
}

TEST(a_weight_at_the_limit_survives_the_state)
{
    write_text("in.csv", ROWS);
    doppel_ok("train", "in.csv");
    write_text("edited.json",
               process_output(WORDS("sed", "s/\"equal\": [-0-9.]*/\"equal\": 100/", "model.json")));
    doppel_ok("run", "in.csv", "--model", "edited.json", "--state", "state");
    doppel_ok("train", "--state", "state", "--out", "again.json");
    assert_contains(read_text("again.json"), "\"equal\": 100");
}

TEST(a_model_of_the_first_format_stays_readable)
{
    const char *model = source_path("tests/matching/model-1.json");
    write_text("in.csv", ROWS);
    const char *explained = doppel_ok("explain", "1", "2", "in.csv", "--model", model).out;
    assert_contains(explained, "different           -5.00\n");
    assert_contains(explained, "different           -3.00\n"); /* -6, at half weight */
}

/* The specimen's weights are those that the release which wrote it gave to these pairs. */
TEST(a_model_of_the_second_format_weighs_as_it_did_and_says_that_it_was_converted)
{
    const char *model = source_path("tests/matching/model-2.json");
    write_text("in.csv", PRODUCTS);
    struct outcome outcome = doppel_ok("explain", "1", "2", "in.csv", "--model", model);
    assert_contains(outcome.err, "converted from format 2");
    assert_contains(outcome.out, "same_numbers");
    assert_contains(outcome.out, "+39.45         +15.26");
}

static const char *const damages[][2] = {
    {"s/\"doppel_model\": 1/\"doppel_model\": 99/", "upgrade doppel"},
    {"s/doppel_model/other/", "make one with doppel train"},
    {"s/\"city\"/\"town\"/", "town"},
    {"s/\"one_edit\"/\"typo\"/", "\"one_edit\" must be a number"},
    {"s/\"date\"/7/", "not a role"},
    {"s/0.5/-1/", "\"scale\" must be from 0 to 10"},
    {"$d", "a model is JSON"},
};

TEST_EACH(a_model_that_does_not_fit_is_refused_with_the_reason, COUNT_OF(damages))
{
    write_text("bad.json",
               process_output(WORDS("sed", damages[_i][0], source_path("tests/matching/model-1.json"))));
    struct outcome outcome = doppel_with_input(ROWS, "run", "-", "--model", "bad.json");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "bad.json");
    assert_contains(outcome.err, damages[_i][1]);
}

TEST(a_state_keeps_the_model_that_it_began_with)
{
    write_text("in.csv", ROWS);
    doppel_ok("train", "in.csv");
    doppel_ok("run", "in.csv", "--state", "state", "--model", "model.json");
    doppel_ok("run", "in.csv", "--state", "state", "--model", "model.json");
    doppel_ok("run", "in.csv", "--state", "state");
    struct outcome outcome =
        doppel("run", "in.csv", "--state", "state", "--model", source_path("tests/matching/model-1.json"));
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "was not begun with the model");
}

TEST(train_does_not_overwrite_its_input)
{
    write_text("in.csv", ROWS);
    ck_assert_int_eq(doppel("train", "in.csv", "--out", "in.csv").status, 2);
    ck_assert_str_eq(read_text("in.csv"), ROWS);
}

/* In the last column, which decides. A part's bits are in brackets, and so count as 0. */
static void assert_adds_up(const char *explained)
{
    const char *program = "$1 == \"total\" { print ($NF - sum) ^ 2 < 1e-6; exit } NR > 1 { sum += $NF }";
    ck_assert_msg(!strcmp(process_run(explained, WORDS("awk", program)).out, "1\n"), "%s", explained);
}

TEST(explain_shows_each_column_and_a_total_that_adds_up)
{
    write_text("in.csv", ROWS);
    doppel_ok("run", "in.csv", "--state", "state");
    const char *matched = doppel_ok("explain", "1", "3", "--state", "state").out;
    assert_contains(matched, "name      Ana Paz     Anna Paz   one_edit ");
    assert_contains(matched, "  given   ana         anna       one_edit ");
    assert_contains(matched, "born      1980-03-25  25/3/1980  equal ");
    assert_contains(matched, "missing             +0.00");
    assert_contains(matched, "cluster      the same");
    assert_adds_up(matched);

    const char *apart = doppel_ok("explain", "2", "1", "in.csv").out;
    assert_contains(apart, "name      Rui Luz     Ana Paz     different ");
    assert_contains(apart, "cluster      not the same");
    struct outcome unknown = doppel("explain", "1", "9", "--state", "state");
    ck_assert_int_eq(unknown.status, 2);
    assert_contains(unknown.err, "no record has the id \"9\"");
}

TEST(explain_keeps_values_from_driving_the_terminal)
{
    write_text("in.csv", "id,name\n1,\"ana\x1b[2J\"\n2,ana\n");
    assert_contains(doppel_ok("explain", "1", "2", "in.csv").out, "ana\\x1b[2J");
}

/* Each has two rows, and something that the explanation must say. */
static const char *const puzzles[][2] = {
    {"id,first,last,birth_day,birth_month,birth_year,status\n1,Tom Jr,Reed,25,3,1980,new\n2,Tom,Reed "
     "Sr,2,11,1951,old\n",
     "birth_day+birth_month+birth_year"},
    {"id,name,phone,street,city,zip\n1,Nora Pickering,503-611-2048,7 Quarry Lane,Salem,04106\n"
     "2,Nora Pickering,503-611-2048,918 Cannery Street,Astoria,97103\n",
     "counts once, as a move"},
    {"id,name,born\n1,Nora Pickering,1900-01-01\n2,Nora Pickering,1983-04-19\n",
     "1983-04-19      no_evidence"},
    {"id,product,description,price\n1,Swift K210 kettle,steel kettle with a red lid,39.99\n"
     "2,Swift K220 kettle,glass kettle with a blue lid,54.50\n",
     "(whole) compares all their words"},
};

TEST_EACH(explain_accounts_for_every_bit, COUNT_OF(puzzles))
{
    write_text("in.csv", puzzles[_i][0]);
    const char *explained = doppel_ok("explain", "1", "2", "in.csv").out;
    assert_contains(explained, puzzles[_i][1]);
    assert_adds_up(explained);
}
