/* The default topology, as its user meets it. */
#include "common/base/random.h"
#include "tests/matching/crowd.h"
#include "tests/matching/people.h"

#define FOUR_ROWS                                                                                            \
    "id,name,born,city,phone\n"                                                                              \
    "1,João da Conceição,1980-03-25,São Luís,(98) 3221-4567\n"                                          \
    "2,Rita Paz,1975-11-02,São Luís,(98) 3190-0021\n"                                                      \
    "3,JOAO CONCEICAO,25/03/1980,Sao Luis,\n"                                                                \
    "4,Rui Paz,1991-06-14,São Luís,(98) 3874-9953\n"

TEST(four_rows_are_enough)
{
    ck_assert_str_eq(deduplicate(FOUR_ROWS), "1 2 1 4 ");
}

TEST(files_with_nothing_to_compare_give_a_cluster_for_each_record)
{
    ck_assert_str_eq(deduplicate("id,name\n"), "");
    ck_assert_str_eq(deduplicate("id,name\n1,ana\n"), "1 ");
    ck_assert_str_eq(deduplicate("id,name,city\n1,,\n2,,NULL\n3,--,\n"), "1 2 3 ");
}

TEST(generated_people_are_found)
{
    people_generate("people.csv", 3000);
    doppel_ok("run", "people.csv");
    ck_assert_double_ge(cluster_figure("f1"), 0.995);
}

TEST(a_file_without_duplicates_gets_none)
{
    doppel_ok("generate", "--originals", "4000", "--duplicates", "0", "--out", "people.csv");
    doppel_ok("run", "people.csv");
    ck_assert_double_eq(cluster_figure("count"), 4000);
}

TEST(a_file_of_nearly_all_duplicates_comes_out_right)
{
    doppel_ok("generate", "--originals", "40", "--duplicates", "700", "--duplicates-per-record", "40",
              "--distribution", "uniform", "--out", "people.csv");
    doppel_ok("run", "people.csv");
    ck_assert_double_ge(cluster_figure("f1"), 0.99);
}

TEST(identical_rows_are_one_cluster_at_bounded_cost)
{
    people_generate("people.csv", 1500);
    people_rewrite("people.csv", "{ print } END { for (i = 0; i < 3000; i++) { $1 = \"copy-\" i; print } }",
                   "copies.csv");
    doppel_ok("run", "copies.csv");
    ck_assert_double_gt(cluster_figure("largest"), 3000);
    ck_assert_double_lt(cluster_figure("largest"), 3005);
    ck_assert_uint_lt(count_lines(read_text("out/pairs.csv")), 25 * 5000);
}

TEST(equal_rows_match_even_if_their_values_are_common_but_nearly_empty_ones_do_not)
{
    people_generate("people.csv", 3000);
    people_rewrite("people.csv",
                   "NR == 2 || NR == 3 { $2 = $3 = $8 = \"\"; $9 = \"nsw\" } { print $2, $3, $8, $9 }",
                   "sparse.csv");
    doppel_ok("run", "sparse.csv");
    ck_assert_mem_eq(cluster_ids(), "1 2 ", 4);
    people_rewrite("people.csv", "{ print NR == 1 ? \"state\" : NR % 2 ? \"nsw\" : \"place\" NR }",
                   "states.csv");
    doppel_ok("run", "states.csv");
    ck_assert_double_eq(cluster_figure("largest"), 2000);
}

TEST(strangers_who_share_city_sex_and_country_stay_apart)
{
    struct buffer csv = {0};
    struct random random = {1};
    buffer_append_text(&csv, "name,phone,city,sex,country\n");
    for (int row = 0; row < 5000; row++) {
        for (int letter = 0; letter < 13; letter++)
            buffer_append_byte(&csv, (char)(letter == 6 ? ' ' : 'a' + random_below(&random, 26)));
        buffer_format(&csv, ",%u,Rio de Janeiro,F,Brasil\n", 900000000 + random_below(&random, 100000000));
    }
    deduplicate(test_keep_text(&csv));
    ck_assert_double_eq(cluster_figure("count"), 5000);
}

/* Febrl's columns: id, given name, surname, five of the address, state, birth date, age, phone, number. */
TEST(relatives_at_one_address_are_told_apart)
{
    people_generate("people.csv", 2400);
    people_rewrite("people.csv",
                   "{ $1 = $1; print; name = $2; born = $10; age = $11; number = $13 }"
                   "NR > 2 && NR % 4 == 0 { $1 = \"rec-9999\" NR \"-org\"; $2 = a; $10 = b; $11 = c; $13 = "
                   "NR * 1009; print }"
                   "{ a = name; b = born; c = age }",
                   "families.csv");
    doppel_ok("run", "families.csv");
    ck_assert_double_ge(cluster_figure("precision"), 0.95);
    ck_assert_double_ge(cluster_figure("recall"), 0.95);
}

TEST(families_with_no_duplicates_stay_apart)
{
    people_generate("people.csv", 900);
    people_rewrite("people.csv",
                   "NR == 1 { print \"given,born,surname,street,suburb,phone\" }"
                   "$1 ~ /org/ && $2 ~ /[a-z]/ && $10 ~ /[0-9]/ {"
                   "    if (people++ % 3 == 0) home = $3 \",\" $5 \",\" $7 \",\" $12;"
                   "    print $2, $10, home }",
                   "families.csv");
    doppel_ok("run", "families.csv");
    ck_assert_double_le(cluster_figure("largest"), 2);
}

TEST(two_spellings_of_a_date_do_not_keep_records_apart)
{
    ck_assert_str_eq(deduplicate("name,born,street\n"
                                 "Tom Smith,2001-09-19,12 Oak St\n"
                                 "Tom Smith,19/09/2001,12 Oak St\n"
                                 "Tom Smith,1970-01-05,12 Oak St\n",
                                 "--set", "apart_if_different=born"),
                     "1 1 3 ");
}

TEST(columns_that_repeat_each_other_count_once)
{
    people_generate("people.csv", 3000);
    people_rewrite("people.csv",
                   "NR == 1 { print $0, \"a\", \"b\", \"c\", \"d\"; next } { print $0, $7, $7, $7, $7 }",
                   "repeats.csv");
    doppel_ok("run", "repeats.csv");
    ck_assert_double_ge(cluster_figure("f1"), 0.99);
}

TEST(the_order_of_columns_the_ids_and_the_truth_change_no_cluster)
{
    people_generate("people.csv", 1500);
    /* With few columns, many pairs are close calls. */
    people_rewrite(
        "people.csv",
        "NR == 1 { print \"id,truth,first,last,town,zip\"; next } { print NR, NR % 7, $2, $3, $7, $8 }",
        "one.csv");
    people_rewrite(
        "people.csv",
        "NR == 1 { print \"zip,last,town,id,who,first\"; next } { print $8, $3, $7, \"x\" NR, $1, $2 }",
        "other.csv");
    doppel_ok("run", "one.csv", "--truth", "truth", "--out", "one");
    doppel_ok("run", "other.csv", "--truth", "who");
    ck_assert_double_gt(cluster_figure("duplicates"), 200);
    write_text("other", results_in("out"));
    assert_same_lines(process_output(WORDS("sed", "s/x//g", "other")), results_in("one"));
}

static const char *const shapes[] = {"batch_size=1", "batch_size=97", "queue_bytes=4096",
                                     "suffix.parallelism=3"};

TEST_EACH(batches_pieces_and_parallelism_change_nothing, COUNT_OF(shapes))
{
    people_generate("people.csv", 900);
    people_rewrite("people.csv", "{ print $1, $2, $3, $7, $8 }", "few.csv");
    doppel_ok("run", "few.csv", "--set", "warm_up=300", "--out", "plain");
    doppel_ok("run", "few.csv", "--set", "warm_up=300", "--set", shapes[_i]);
    assert_same_lines(results_in("out"), results_in("plain"));
}

TEST(the_merged_record_takes_each_columns_commonest_then_longest_value)
{
    deduplicate("name,id,born,city,phone,note\n"
                "Ana Paz,1,1980-03-25,,3221-4567,NA\n"
                "Rui Luz,2,1991-06-14,Recife,3874-9953,=1+1\n"
                "Ana Maria Paz,3,1980-03-25,Natal,3221-4567,\n"
                "Ana Paz,4,1980-03-25,Natal RN,3221-4576,\n");
    ck_assert_str_eq(read_text("out/deduplicated.csv"), "name,id,born,city,phone,note\n"
                                                        "Rui Luz,2,1991-06-14,Recife,3874-9953,'=1+1\n"
                                                        "Ana Paz,1,1980-03-25,Natal RN,3221-4567,NA\n");
}

TEST(precision_and_recall_count_the_pairs_within_clusters)
{
    deduplicate(
        "who,name,phone\nx,Ana Paz,32214567\nx,Ana Paz,32214567\ny,Ana Paz,32214567\ny,Rui Luz,38749953\n",
        "--truth", "who");
    ck_assert_double_eq_tol(cluster_figure("precision"), 1.0 / 3, 1e-9);
    ck_assert_double_eq_tol(cluster_figure("recall"), 1.0 / 2, 1e-9);
}

TEST(a_users_rules_force_and_forbid)
{
    const char *csv = "id,name,born,passport\n1,Ana Paz,1980-03-25,AB 123\n2,Rui Luz,1991-06-14,ab123\n"
                      "3,Ana Paz,1980-03-25,\n4,Ana Paz,1980-03-25,AB 124\n";
    ck_assert_str_eq(deduplicate(csv), "1 2 1 1 ");
    ck_assert_str_eq(deduplicate(csv, "--set", "same_if_equal=passport"), "1 1 1 1 ");
    ck_assert_str_eq(deduplicate(csv, "--set", "apart_if_different=passport"), "1 2 1 4 ");
    ck_assert_str_eq(deduplicate(csv, "--set", "weights=name=0,born=0", "--set", "roles=passport=exact"),
                     "1 2 3 4 ");
}

TEST(a_rule_may_join_columns)
{
    const char *csv = "id,first_name,last_name,born,land,number\n"
                      "1,Ana,Paz,1980-03-25,BR,12\n2,Rui,PAZ,25/03/1980,BR1,2\n3,Eva,Paz,1991-06-14,,77\n"
                      "4,Ivo,Luz,1980-03-25,,77\n5,Leo,Sa,1900-01-01,PT,\n6,Ada,Sa,1900-01-01,PT,\n";
    ck_assert_str_eq(deduplicate(csv, "--threshold", "1", "--set", "same_if_equal=born+last_name,land+number",
                                 "--state", "joined"),
                     "1 1 3 4 5 6 ");
    assert_contains(doppel_ok("explain", "1", "2", "--state", "joined").out,
                    "by the rule same_if_equal=last_name+born\n");

    csv = "id,name,born,land,number\n1,Ana Paz,1980-03-25,BR,12\n2,Ana Paz,1980-03-25,br,12\n"
          "3,Ana Paz,1980-03-25,,13\n4,Ana Paz,1980-03-25,PT,12\n";
    ck_assert_str_eq(deduplicate(csv, "--ignore", "land,number", "--set", "apart_if_different=land+number",
                                 "--state", "apart"),
                     "1 1 1 4 ");
    assert_contains(doppel_ok("explain", "1", "4", "--state", "apart").out,
                    "by the rule apart_if_different=land+number\n");
    assert_lacks(doppel_ok("explain", "1", "3", "--state", "apart").out, "apart_if_different");
}

static const char *const mistakes[][2] = {
    {"same_if_equal=name+cty", "did you mean \"city\""},
    {"roles=nmae=text", "did you mean \"name\""},
    {"roles=name=txet", "did you mean \"text\""},
    {"weights=name=-1", "not a factor from 0 to 10"},
    {"same_if_equal=pasport", "pasport"},
    {"apart_if_different=cty", "did you mean \"city\""},
};

TEST_EACH(a_mistaken_override_is_named, COUNT_OF(mistakes))
{
    struct outcome outcome = doppel_with_input(FOUR_ROWS, "run", "-", "--set", mistakes[_i][0]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, mistakes[_i][1]);
}

TEST(linking_pairs_records_only_across_inputs)
{
    write_text("a.csv", "id,name,phone\n1,Ana Paz,32214567\n2,Rui Luz,38749953\n3,Rui Luz,38749953\n");
    write_text("b.csv", "id,name,phone\n1,Eva Gil,31900021\n2,Ana Paz,32214567\n");
    assert_lacks(doppel_ok("run", "a.csv", "b.csv", "--link", "--prefix-ids").err, "only one input");
    ck_assert_str_eq(cluster_ids(), "a.csv:1 a.csv:2 a.csv:3 b.csv:1 a.csv:1 ");
    assert_contains(doppel_ok("run", "a.csv", "--link").err, "only one input");
}

static const char *const small_families[] = {
    "id,first,last,dob,address,city,phone\n"
    "1,John,Smith,1980-03-25,12 Oak Street,Leeds,0113 496 0123\n"
    "2,Mary,Smith,1982-11-02,12 Oak Street,Leeds,0113 496 0123\n"
    "3,Jon,Smith,25/03/1980,12 Oak St,Leeds,01134960123\n"
    "4,Priya,Nair,1975-06-14,4 Mill Lane,York,01904 555 888\n",
    "id,nome,nascimento,cidade\n"
    "1,Maria da Silva,1980-03-25,Recife\n"
    "2,José da Silva,1955-01-12,Recife\n"
    "3,Maria da Sylva,1980-03-25,Recife\n"
    "4,Carlos Pereira,1991-07-30,Natal\n",
};

TEST_EACH(four_rows_tell_a_relative_from_a_duplicate, COUNT_OF(small_families))
{
    expect_success(doppel_with_input(small_families[_i], "run", "-"));
    ck_assert_str_eq(read_text("out/clusters.csv"), "id,cluster_id,run\n1,1,1\n2,2,1\n3,1,1\n4,4,1\n");
}

TEST(an_address_book_of_families_twins_moves_nicknames_and_fillers_comes_out_right)
{
    doppel_ok("generate", "--profile", "contacts", "--originals", "2000", "--duplicates", "800", "--out",
              "people.csv");
    assert_contains(doppel_ok("run", "people.csv").err, "fillers    5% of birth_date, ");
    ck_assert_double_ge(cluster_figure("precision"), 0.97);
    ck_assert_double_ge(cluster_figure("f1"), 0.95);
}

TEST(two_valid_cpfs_part_two_records_unless_apart_if_cpfs_differ_is_off)
{
    const char *csv = "id,name,born,phone,document\n1,Ana Paz,1980-03-25,3221-4567,111.444.777-35\n"
                      "2,Ana Paz,1980-03-25,3221-4567,529.982.247-25\n3,Rui Luz,1991-06-14,3874-9953,\n";
    ck_assert_str_eq(deduplicate(csv), "1 2 3 ");
    ck_assert_str_eq(deduplicate(csv, "--set", "apart_if_cpfs_differ=false"), "1 1 3 ");
}

TEST(one_email_address_finds_the_record_that_has_it)
{
    doppel_ok("generate", "--profile", "contacts", "--originals", "1500", "--duplicates", "0", "--out",
              "people.csv");
    doppel_ok("run", "people.csv", "--state", "state");
    people_rewrite("people.csv", "$6 ~ /[0-9]@/ && found++ < 3 { print $1, $6 }", "asked");
    ck_assert_uint_eq(count_lines(read_text("asked")), 3);
    for (char *rest = read_text("asked"); *rest;) {
        const char *id = strsep(&rest, ","), *email = strsep(&rest, "\n");
        const char *found = doppel_ok("match", "--state", "state", test_format("email=%s", email)).out;
        assert_contains(found, test_format("{\"id\":\"%s\"", id));
        ck_assert_uint_eq(count_lines(found), 1);
    }
}

TEST(columns_that_describe_only_the_row_cost_little)
{
    people_generate("people.csv", 900);
    people_rewrite("people.csv", "{ print $1, $2, $3, $7, $10 }", "plain.csv");
    doppel_ok("run", "plain.csv");
    double without = cluster_figure("f1");
    people_rewrite("plain.csv",
                   "BEGIN { srand(1) }"
                   "{ for (i = 0; i < 12; i++) $0 = $0 \",\" (NR == 1 ? \"q\" i : \"answer\" int(rand() * (3 "
                   "+ i))); print }",
                   "survey.csv");
    doppel_ok("run", "survey.csv");
    ck_assert_double_gt(without, 0.7);
    ck_assert_double_ge(cluster_figure("f1"), without - 0.03);
}

TEST(a_file_that_is_all_one_person_is_one_cluster)
{
    struct buffer csv = {0};
    struct random random = {0};
    buffer_append_text(&csv, "id,given,surname,street,born,phone\n");
    for (int row = 0; row < 200; row++) {
        char values[] = "marisol,okonkwo,48 larch avenue,19710623,5036112048";
        char *slip = values + random_below(&random, sizeof values - 1);
        if (*slip > ',')
            *slip = (char)(*slip > '9' ? 'a' + random_below(&random, 26) : '1' + random_below(&random, 9));
        buffer_format(&csv, "%d,%s\n", row, values);
    }
    deduplicate(test_keep_text(&csv));
    ck_assert_double_eq(cluster_figure("count"), 1);
}

/* Most of its rows have the name and just one other value. */
TEST(an_entity_with_hundreds_of_rows_keeps_its_name_rare)
{
    const char *program =
        "BEGIN { split(\"1983-04-19 nora.pickering@post.example 503-611-2048\", values, \" \");"
        "    for (row = 0; row < 400; row++) {"
        "        line = \"big\" row \",Nora,Pickering\" substr(\"abcdefghijklmnopqrstuvwxyz\", row % 40 + 1, "
        "1);"
        "        for (i = 1; i <= 3; i++) line = line \",\" (row % 4 == i || row % 4 == 0 ? values[i] : "
        "\"\");"
        "        print line } }";
    deduplicate(test_format("id,first,last,born,email,phone\n%s%s", crowd_of("$g,$f,$b,$e,$p", 1500),
                            process_output(WORDS("awk", program))));
    ck_assert_double_eq(cluster_figure("largest"), 400);
}
