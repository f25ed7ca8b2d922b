/* The columns' roles, as doppel profile, run and init show them. */
#include "tests/matching/crowd.h"
#include "tests/matching/people.h"
#include "tests/support/report.h"

/* Of profile --json's output: the entity, and then each column's role. */
static const char *roles_in(const char *printed)
{
    json_t *profile = json_loads(printed, 0, NULL), *columns = json_object_get(profile, "columns");
    const char *roles = test_format("%s:", json_string_value(json_object_get(profile, "entity")));
    for (size_t i = 0; i < json_array_size(columns); i++)
        roles = test_format("%s %s", roles,
                            json_string_value(json_object_get(json_array_get(columns, i), "role")));
    json_decref(profile);
    return roles;
}

#define roles_of(...) roles_in(doppel_ok("profile", "--json", __VA_ARGS__).out)

static void write_crowd(const char *header, const char *pattern)
{
    write_text("in.csv", test_format("id,%s\n%s", header, crowd_of(pattern, 300)));
}

static const struct {
    const char *header, *pattern, *roles;
} files[] = {
    {"FirstName,LAST_NAME,gender,DOB,e-mail,Mobile Phone,street,town,zip", "$g,$f,$x,$b,$e,$p,$a,$c,$z",
     "person: given_name family_name sex birth_date email phone address city postcode"},
    {"nome_completo,data_nascimento,sexo,documento,criado_em", "$g $f,$b,$x,$n,2021-$M-$D 1$d:3$1:0$d",
     "person: full_name birth_date sex id_number none"},
    {"apellido,nombres,fecha_nacimiento,correo", "$f,$g,$b,$e",
     "person: family_name given_name birth_date email"},
    {"company,address,city,phone,lat,lng", "$o,$a,$c,$p,$l",
     "organisation: name address city phone latitude longitude"},
    {"product,type,price", "$t,$k,$m", "thing: name category number"},
    {"address,postcode", "$a,$Z", "address: address postcode"},
    {"surname,address,zip", "$f,$a,$z", "household: family_name address postcode"},
};

TEST_EACH(the_roles_and_the_entity_are_inferred, COUNT_OF(files))
{
    write_crowd(files[_i].header, files[_i].pattern);
    ck_assert_str_eq(roles_of("in.csv"), files[_i].roles);
}

TEST_EACH(the_values_alone_give_the_same_roles, COUNT_OF(files))
{
    write_text("in.csv", crowd_of(files[_i].pattern, 300));
    ck_assert_str_eq(roles_of("in.csv", "--no-header", "--id", "column_1"), files[_i].roles);
}

TEST(the_values_overrule_a_wrong_header)
{
    write_crowd("name,phone,birth_date", "$g $f,$e,$p");
    ck_assert_str_eq(roles_of("in.csv"), "person: full_name email phone");
}

/* The crowd's duplicates are left out. They would differ from their originals in both columns, which would
 * then be the occasion's. */
TEST(a_column_under_another_word_is_an_area_only_if_it_goes_with_one)
{
    write_crowd("name,street,party,state,wages", "$g $f,$a,$k,$c,$z");
    people_rewrite("in.csv", "NR > 1 { $5 = \"area\" NR % 7; $6 = 20000 + NR * 7919 % 53 * 1013 } NR <= 301",
                   "in.csv");
    ck_assert_str_eq(roles_of("in.csv"), "person: full_name address category region code");
    people_rewrite("in.csv", "NR > 1 { $6 = 20000 + NR % 49 * 1013 } { print }", "in.csv");
    ck_assert_str_eq(roles_of("in.csv"), "person: full_name address category region postcode");
}

TEST(a_year_or_a_day_of_birth_beside_a_street_is_no_house_number)
{
    write_crowd("company,address,x", "$o,$a,201$d");
    ck_assert_str_eq(roles_of("in.csv"), "organisation: name address code");
    write_crowd("name,y,m,d,address", "$g $f,19$d$d,$M,$D,$a");
    people_rewrite("in.csv", "NR <= 301", "in.csv");
    ck_assert_str_eq(roles_of("in.csv"), "person: full_name birth_year birth_month birth_day address");
}

TEST(a_title_is_a_persons_job_or_an_authors_book)
{
    write_crowd("name,title,email,phone", "$g $f,Head of $k sales in $c,$e,$p");
    assert_contains(roles_of("in.csv"), "person: full_name ");
    write_crowd("author,title", "$g $f,A study from $c of $f");
    assert_contains(roles_of("in.csv"), "thing: ");
    write_crowd("title,full_name", "A study from $c,$g $f");
    assert_contains(roles_of("in.csv"), "thing: ");
    write_crowd("seller_name,title,email", "$g $f,A study from $c of $f,$e");
    assert_contains(roles_of("in.csv"), "thing: ");
}

TEST(a_column_that_few_rows_fill_does_not_decide_the_entity)
{
    write_crowd("code,address,email", "AB-$d$d$d$d$d,$a,$e");
    people_rewrite("in.csv", "NR > 1 && NR % 5 { $3 = $4 = \"\" } NR <= 301", "in.csv");
    assert_contains(roles_of("in.csv"), "thing: ");
}

TEST(numbers_that_differ_at_one_address_are_those_of_its_occupants)
{
    write_crowd("tax_id,address", "$n,$a");
    people_rewrite("in.csv",
                   "NR % 2 && NR > 1 { $3 = at } { at = $3 } NR % 3 == 2 && NR <= 301 { print; $1 = $1 \"b\" "
                   "} NR <= 301",
                   "occupants.csv");
    ck_assert_str_eq(roles_of("occupants.csv"), "person: id_number address");
    people_rewrite("in.csv", "NR > 1 && NR <= 301 { print; $1 = $1 \"b\" } NR <= 301", "parcels.csv");
    ck_assert_str_eq(roles_of("parcels.csv"), "address: id_number address");
}

TEST(a_number_that_no_two_firms_share_is_their_id_only_under_a_plain_header)
{
    write_crowd("company,tax_id,licence_plate", "$o,$n,$n");
    people_rewrite("in.csv", "NR <= 301", "in.csv");
    ck_assert_str_eq(roles_of("in.csv"), "organisation: name id_number code");
}

TEST(the_user_overrules_both)
{
    write_crowd("name,born,city", "$g $f,$b,$c");
    ck_assert_str_eq(roles_of("in.csv", "--role", "born=date,city=none"), "person: full_name date none");
    ck_assert_str_eq(roles_of("in.csv", "--entity", "organisation", "--only", "name,CITY"),
                     "organisation: name city");
    struct outcome outcome = doppel("profile", "in.csv", "--role", "born=birthdate");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "did you mean \"birth_date\"");
    assert_contains(doppel("profile", "in.csv", "--only", "nmae").err, "did you mean \"name\"");
}

#define FIVE_ROWS                                                                                            \
    "id,name,born,city\n1,Ana Paz,1980-03-25,Natal\n2,Rui Luz,01/01/1900,Natal\n3,Eva Gil,,NATAL\n"          \
    "4,Ivo Reis,1975-11-02,Recife\n5,Ana Paz,25/03/1980,tbc\n"

TEST(the_table_has_each_columns_figures_values_and_fillers)
{
    const char *table = expect_success(doppel_with_input(FIVE_ROWS, "profile", "-")).out;
    assert_contains(table, "records    5\nentity     person\n");
    assert_contains(table, "born    birth_date     60%         3  1980-03-25 (1), ");
    assert_contains(table, "                       20%   fillers  01/01/1900 (1)\n");
    assert_contains(table, "city    city          100%         3  Natal (3), Recife (1), tbc (1)\n");
    assert_contains(
        expect_success(doppel_with_input(FIVE_ROWS, "profile", "-", "--also-missing", "tbc,Recife")).out,
        "city    city           60%         1  Natal (3)\n");
}

TEST(a_filler_is_found_by_its_count_but_a_large_entitys_value_is_not)
{
    const char *rows = "";
    char *others = test_format("%s", crowd_of("$f,$g,$b", 40));
    for (int row = 0; row < 40; row++)
        rows = test_format("%sf%s,212-555-0100\ne%d,Pickering,Nora,1983-04-19,503-611-2048\n", rows,
                           strsep(&others, "\n"), row);
    write_text("in.csv", test_format("id,last,first,born,phone\n%s%s", crowd_of("$f,$g,$b,$p", 300), rows));
    const char *table = doppel_ok("profile", "in.csv").out;
    assert_contains(table, "fillers  212-555-0100 (40)\n");
    ck_assert_ptr_null(strstr(strstr(table, "fillers  ") + 1, "fillers  "));
}

static const struct {
    const char *name;
    int rows;
    bool is_filler;
} shared_names[] = {{"Maria Garcia", 30, false}, {"Xiuying Zhang", 8, false}, {"Counter Sale", 30, true}};

TEST_EACH(the_name_of_namesakes_is_no_filler_and_finds_them, COUNT_OF(shared_names))
{
    const char *rows = "";
    char *others = test_format("%s", crowd_of("$b,$e", 40));
    for (int row = 0; row < shared_names[_i].rows; row++) {
        const char *other = strchr(strsep(&others, "\n"), ',');
        rows = test_format("%sn%d,%s%s\n", rows, row, shared_names[_i].name, other);
    }
    write_text("in.csv", test_format("id,name,born,email\n%s%s", crowd_of("$g $s$u,$b,$e", 300), rows));
    const char *summary = doppel_ok("run", "in.csv", "--state", "state").err;
    ck_assert_int_eq(strstr(summary, "fillers") != NULL, shared_names[_i].is_filler);
    const char *found =
        doppel("match", "--state", "state", "--top", "40", test_format("name=%s", shared_names[_i].name)).out;
    ck_assert_int_eq(strstr(found, "\"n4\"") != NULL, !shared_names[_i].is_filler);
}

TEST(values_cannot_drive_the_terminal)
{
    write_text("in.csv", "id,na\x1bme\n1,\"ana\x1b[2J\"\n2,rui\n");
    const char *printed =
        test_format("%s%s", doppel_ok("profile", "in.csv").out, doppel_ok("run", "in.csv").err);
    assert_contains(printed, "ana\\x1b[2J");
    assert_lacks(printed, "\x1b");
}

TEST(an_input_without_records_is_refused)
{
    assert_contains(doppel_with_input("id,name\n", "profile", "-").err, "the input has no records");
}

TEST(a_run_names_the_roles_and_only_its_page_shows_values)
{
    write_text("in.csv", FIVE_ROWS);
    assert_contains(
        doppel_ok("run", "in.csv").err,
        "entity     person\nroles      name=full_name, born=birth_date, city\nfillers    20% of born\n");
    ck_assert_double_eq(report_number("out", "profile.columns.1.filled"), 0.6);
    assert_lacks(read_text("out/report.json"), "Recife");
    assert_contains(read_text("out/report.html"), "Natal (3), Recife (1)");
    doppel_ok("run", "in.csv", "--no-examples");
    assert_contains(read_text("out/report.html"), "birth_date</td><td>60%");
    assert_lacks(read_text("out/report.html"), "Recife");
}

TEST(init_writes_the_roles_and_a_run_takes_them_from_there)
{
    write_text("in.csv", FIVE_ROWS);
    doppel_ok("init", "in.csv", "--role", "city=none", "--out", "mine.yaml");
    assert_contains(read_text("mine.yaml"), "    entity: person ");
    assert_contains(
        read_text("mine.yaml"),
        "    roles:\n      \"name\": full_name\n      \"born\": birth_date\n      \"city\": none\n");
    assert_contains(doppel_ok("run", "--topology", "mine.yaml").err, "born=birth_date, city=none\n");
}

TEST(a_state_keeps_its_roles_when_later_rows_would_suggest_others)
{
    write_text("first.csv", test_format("id,a,b\n%s", crowd_of("$g $f,$p", 1000)));
    write_text("in.csv", test_format("id,a,b\n%s", crowd_of("$g $f,$e", 3000)));
    doppel_ok("run", "first.csv", "--prefix-ids", "--state", "state");
    assert_contains(doppel_ok("run", "in.csv", "--prefix-ids", "--state", "state").err,
                    "a=full_name, b=phone\n");
    assert_contains(doppel_ok("rebuild", "--state", "state").err, "a=full_name, b=email\n");
}

TEST(only_and_also_missing_change_what_is_compared)
{
    const char *csv =
        "id,name,born,ward\n1,Ana Paz,1980-03-25,ZZ9\n2,Rui Luz,1991-06-14,ZZ9\n3,Ana Paz,1955-11-02,B4\n";
    ck_assert_str_eq(deduplicate(csv, "--only", "name"), "1 2 1 ");
    ck_assert_str_eq(deduplicate(csv, "--only", "ward"), "1 1 3 ");
    ck_assert_str_eq(deduplicate(csv, "--only", "ward", "--also-missing", "ZZ9"), "1 2 3 ");
    assert_contains(read_text("out/report.json"), "\"also_missing\"");
    ck_assert_str_eq(deduplicate("id,ward\n1,NULL\n2,NULL\n", "--also-missing", "ZZ9"), "1 2 ");
}

TEST(a_users_nickname_joins_two_records_and_the_state_keeps_it)
{
    const char *csv = test_format(
        "id,first,last,born,zip\n%sa,Stanislava,Ellery,1961-08-14,04106\nb,Tasha,Ellery,1961-08-14,04106\n",
        crowd_of("$g,$f,$b,$z", 300));
    write_text("in.csv", csv);
    assert_contains(doppel_ok("explain", "a", "b", "in.csv").out, " different ");
    process_output(WORDS("mkdir", "words"));
    write_text("words/nicknames.txt", "# ours\nStanislava, Tasha\n");
    doppel_ok("run", "in.csv", "--words", "words", "--state", "state");
    const char *explained = doppel_ok("explain", "a", "b", "--state", "state").out;
    assert_contains(explained, " variant ");
    assert_contains(explained, "cluster      the same");
    write_text("words/nicknames.txt", "Stanislava, Slava\n");
    assert_contains(doppel("run", "in.csv", "--words", "words", "--state", "state").err,
                    "doppel rebuild --words");
}

TEST(a_users_filler_is_shown_and_a_misnamed_list_is_refused)
{
    write_text("in.csv", FIVE_ROWS);
    process_output(WORDS("mkdir", "words"));
    write_text("words/fillers.txt", "T.B.C, TBC\n");
    assert_contains(doppel_ok("profile", "in.csv", "--words", "words").out, "fillers  tbc (1)");
    write_text("words/nickname.txt", "");
    assert_contains(doppel("profile", "in.csv", "--words", "words").err, "did you mean \"nicknames\"");
}
