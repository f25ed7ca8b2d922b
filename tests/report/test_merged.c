/* Merged records, their provenance, and records.csv. */
#include <math.h>

#include "common/base/random.h"
#include "matching/merge/moment.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#define BY_EMAIL "--set", "same_if_equal=email"
#define merge(csv, ...)                                                                                      \
    (expect_success(doppel_with_input(csv, "run", "-", BY_EMAIL, __VA_ARGS__)), body_of("deduplicated.csv"))

static const char *body_of(const char *file)
{
    return strchr(read_text(test_format("out/%s", file)), '\n') + 1;
}

#define MOVER                                                                                                \
    "id,first_name,last_name,email,phone,street,city,state,zip,seen\n"                                       \
    "1,Eleanora,Quill,nq@mail.example,3125550142,1200 North Magnolia Boulevard,Austin,TX,78701,12/30/2016\n" \
    "2,Nora,Vandersloot,nq@mail.example,0000000000,9 Elm St,Portland,OR,,03/01/2024\n"                       \
    "3,Nora,Vandersloot,nq@mail.example,5035550177,9 Elm St,Portland,OR,97201,01/04/2024\n"

TEST(the_parts_of_a_name_and_of_an_address_come_from_one_record)
{
    ck_assert_str_eq(merge(MOVER, "--set", "merge_rule=longest", "--ignore", "city"),
                     "1,Nora,Vandersloot,nq@mail.example,3125550142,1200 North Magnolia "
                     "Boulevard,Austin,TX,78701,12/30/2016\n");
    ck_assert_str_eq(merge(MOVER, "--set", "merge=city=commonest"),
                     "1,Nora,Vandersloot,nq@mail.example,3125550142,9 Elm St,Portland,OR,97201,12/30/2016\n");
}

TEST(the_newest_real_value_wins_and_its_record_is_named)
{
    ck_assert_str_eq(merge(MOVER, "--newest", "seen", "--set", "provenance=true"),
                     "1,Nora,Vandersloot,nq@mail.example,5035550177,9 Elm St,Portland,OR,97201,03/01/2024\n");
    ck_assert_str_eq(body_of("provenance.csv"), "1,2,2,2,3,3,3,3,3,2\n");
}

TEST(fillers_lose_however_many_there_are)
{
    ck_assert_str_eq(merge("id,name,email,born,phone,note\n"
                           "1,Nora Quill,nq@mail.example,1900-01-01,0000000000,unknown\n"
                           "2,Nora Quill,nq@mail.example,1900-01-01,0000000000,unknown\n"
                           "3,Nora Quill,nq@mail.example,1980-03-25,3125550142,vip\n",
                           "--ignore", "note"),
                     "1,Nora Quill,nq@mail.example,1980-03-25,3125550142,vip\n");
}

TEST(a_zero_is_a_value_and_all_keeps_each_value_once)
{
    ck_assert_str_eq(merge("id,email,balance,tag\n1,nq@mail.example,50,red\n2,nq@mail.example,20,blue\n3,nq@"
                           "mail.example,0,red\n",
                           "--set", "merge=balance=newest,tag=all", "--set", "provenance=true"),
                     "1,nq@mail.example,0,red | blue\n");
    ck_assert_str_eq(body_of("provenance.csv"), "1,1,3,1 | 2\n");
}

TEST(the_most_trusted_source_that_has_a_value_gives_it)
{
    write_text("web.csv",
               "id,email,plan,agent\n1,nq@mail.example,silver,Ada\n2,nq@mail.example,silver,Ada\n");
    write_text("billing-07.csv", "id,email,plan,agent\n3,nq@mail.example,gold,\n");
    doppel_ok("run", "web.csv", "./billing-07.csv", BY_EMAIL, "--set", "merge_rule=source", "--set",
              "source_order=billing-*.csv", "--state", "state");
    ck_assert_str_eq(body_of("deduplicated.csv"), "1,nq@mail.example,gold,Ada\n");
    doppel_ok("report", "--state", "state", "--csv");
    ck_assert_str_eq(body_of("deduplicated.csv"), "1,nq@mail.example,gold,Ada\n");
}

TEST(a_street_that_is_spelt_otherwise_does_not_lose_the_postcode)
{
    ck_assert_str_eq(
        merge("id,email,street,city,zip\n1,nq@mail.example,9 North Elm Avenue,Salem,\n"
              "2,nq@mail.example,9 North Elm Avenue,Salem,\n3,nq@mail.example,9 N. Elm Ave,Salem,97301\n"
              "4,ib@post.example,9 North Elm Avenue,Salem,\n5,ib@post.example,9 North Elm Avenue,Salem,\n"
              "6,ib@post.example,7 N. Elm Ave,Salem,97301\n",
              "--set", "apart_if_different=email"),
        "1,nq@mail.example,9 North Elm Avenue,Salem,97301\n4,ib@post.example,9 North Elm Avenue,Salem,\n");
}

TEST(columns_that_were_lined_up_are_merged_as_one)
{
    write_text("shop.csv", "id,FirstName,LastName,Email,dob,phone,mobile\n"
                           "1,Nora,Quill,,03/25/1980,3125550142,\n"
                           "2,Ivo,Brandt,ib@post.example,03/04/1975,,3035550100\n");
    write_text("billing.csv", "id,full_name,invoice_email,birth_date\n"
                              "3,Nora Quill,nq@mail.example,25/03/1980\n"
                              "4,Ivo Brandt,ivo@work.example,04/03/1975\n"
                              "5,\"de Souza, José Luis\",js@post.example,\n"
                              "6,Dr Mary-Jane O'Brien Jr.,mj@post.example,\n"
                              "7,山田太郎,yt@post.example,\n");
    doppel_ok("run", "shop.csv", "--state", "state");
    doppel_ok("run", "billing.csv", "--state", "state", "--set", "merge=invoice_email=newest",
              "--only-changed");
    ck_assert_str_eq(
        body_of("deduplicated.csv"),
        "1,Nora,Quill,nq@mail.example,03/25/1980,3125550142,,Nora Quill,nq@mail.example,1980-03-25\n"
        "2,Ivo,Brandt,ivo@work.example,03/04/1975,,3035550100,Ivo Brandt,ivo@work.example,1975-03-04\n"
        "5,José Luis,de Souza,js@post.example,,,,\"de Souza, José Luis\",js@post.example,\n"
        "6,Mary-Jane,O'Brien Jr.,mj@post.example,,,,Dr Mary-Jane O'Brien Jr.,mj@post.example,\n"
        "7,,,yt@post.example,,,,山田太郎,yt@post.example,\n");
    assert_contains(body_of("records.csv"), "\n5,1,5,,,,,,,\"de Souza");
}

TEST(a_new_line_up_changes_the_merged_records_of_earlier_runs)
{
    write_text("shop.csv", "id,name,email\n1,Nora Quill,nq@mail.example\n");
    write_text("billing.csv", "id,name,invoice_email\n2,Ivo Brandt,ib@post.example\n");
    doppel_ok("run", "shop.csv", "--state", "state");
    doppel_ok("run", "billing.csv", "--state", "state");
    ck_assert_str_eq(body_of("changes.csv"), "1,changed,\n2,new,\n");
    doppel_ok("run", "billing.csv", "--state", "state");
    ck_assert_str_eq(body_of("changes.csv"), "");
}

TEST(a_wrong_rule_is_refused_before_any_row_is_read)
{
    static const char *const cases[][2] = {{"newest=sen", "did you mean \"seen\"?"},
                                           {"merge=zip=newst", "did you mean \"newest\"?"},
                                           {"merge=zp=all", "merge: there is no column \"zp\""}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome outcome = doppel_with_input(MOVER, "run", "-", "--events", "--set", cases[i][0]);
        ck_assert_int_eq(outcome.status, 2);
        assert_contains(outcome.err, cases[i][1]);
        ck_assert_str_eq(outcome.out, "");
    }
}

TEST(moments_follow_dates_times_and_zones)
{
    static const double noon = 1717243200; /* date -u -d '2024-06-01 12:00' +%s */
    static const char *const spellings[] = {"2024-06-01 12:00",           "2024-06-01T09:00:00-03:00",
                                            "2024-06-01 14:00:00.000+02", "2024-06-01T12:00:00Z",
                                            "6/1/2024 12:00:00 PM",       "1717243200"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        ck_assert_msg(moment_read(spellings[i], true) == noon, "%s", spellings[i]);
    ck_assert_double_eq(moment_read("1/6/2024 12:30 am", false), noon - 11.5 * 3600);
    static const char *const unknown[] = {"", "soon", "nan", "inf", "9999-12-31"};
    for (size_t i = 0; i < COUNT_OF(unknown); i++)
        ck_assert_msg(moment_read(unknown[i], true) == -INFINITY, "%s", unknown[i]);
}

TEST(records_lists_every_row_with_its_cluster_together)
{
    merge("email,cluster_id\nnq@mail.example,=a\nib@post.example,b\nnq@mail.example,c\n", "--ignore",
          "cluster_id");
    ck_assert_str_eq(read_text("out/records.csv"), "cluster_id,cluster_size,id,email,input_cluster_id\n"
                                                   "2,1,2,ib@post.example,b\n"
                                                   "1,2,1,nq@mail.example,'=a\n"
                                                   "1,2,3,nq@mail.example,c\n");
}

/* The first row is copied as it is stored, and the second is parsed, for its formula. */
static const struct {
    const char *input, *merged, *records;
} layouts[] = {
    {"id,name,town\n7,Ana Paz,Natal\n8,Rui Sa,=Lages\n", "7,Ana Paz,Natal\n8,Rui Sa,'=Lages\n",
     "7,1,7,Ana Paz,Natal\n8,1,8,Rui Sa,'=Lages\n"},
    {"name,id,town\nAna Paz,7,\nRui Sa,8,=Lages\n", "Ana Paz,7,\nRui Sa,8,'=Lages\n",
     "7,1,Ana Paz,7,\n8,1,Rui Sa,8,'=Lages\n"},
    {"town,name,id\n,Ana Paz,7\nLages,Rui Sa,=8\n", ",Ana Paz,7\nLages,Rui Sa,'=8\n",
     "7,1,,Ana Paz,7\n'=8,1,Lages,Rui Sa,'=8\n"},
    {"name,town\nAna Paz,Natal\nRui Sa,=Lages\n", "Ana Paz,Natal\nRui Sa,'=Lages\n",
     "1,1,1,Ana Paz,Natal\n2,1,2,Rui Sa,'=Lages\n"},
};

TEST_EACH(the_id_is_written_where_the_input_has_it, COUNT_OF(layouts))
{
    expect_success(doppel_with_input(layouts[_i].input, "run", "-"));
    ck_assert_str_eq(body_of("deduplicated.csv"), layouts[_i].merged);
    ck_assert_str_eq(body_of("records.csv"), layouts[_i].records);
}

/* Random clusters, told by their e-mails, in which a quarter of the cells are `gap`. Each cluster's last
 * record is whole, so that no gap is left for want of anything better. */
static const char *clusters_with_gaps(const char *gap)
{
    static const char *const values[][3] = {{"Ann", "Anna", "Nora"},
                                            {"Lee", "Leigh", "Li"},
                                            {"9 Elm St", "12 Oak Ave", "120 Bay Rd"},
                                            {"Austin", "Portland", "Reno"},
                                            {"vip", "late", "new"}};
    struct random random = {3};
    struct buffer csv = {0};
    buffer_append_text(&csv, "id,email,first_name,last_name,street,city,note\n");
    for (uint32_t cluster = 0, id = 0; cluster < 300; cluster++)
        for (uint32_t left = 2 + random_below(&random, cluster % 10 ? 4 : 20); left--;) {
            buffer_format(&csv, "%u,p%u@mail.example", id++, cluster);
            for (size_t column = 0; column < COUNT_OF(values); column++) {
                const char *value = values[column][random_below(&random, 3)];
                buffer_format(&csv, ",%s", left && !random_below(&random, 4) ? gap : value);
            }
            buffer_append_byte(&csv, '\n');
        }
    return test_keep_text(&csv);
}

#define merge_by_email_alone(csv, rule)                                                                      \
    merge(csv, "--set", rule, "--ignore", "first_name,last_name,street,city,note")

TEST_EACH(a_filler_counts_as_an_empty_cell, 2)
{
    const char *rule = _i ? "merge_rule=longest" : "merge_rule=commonest";
    const char *expected = merge_by_email_alone(clusters_with_gaps(""), rule);
    ck_assert(!strcmp(merge_by_email_alone(clusters_with_gaps("unknown"), rule), expected));
    assert_contains(expected, ",p299@mail.example,");
}
