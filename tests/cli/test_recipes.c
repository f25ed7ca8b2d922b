/* The scripts of docs/guide/recipes.md, as they stand there. */
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/process.h"
#include "tests/support/test.h"

/* Saves the script under the heading as `path`, and puts doppel in bin/. */
static void save_recipe(const char *heading, const char *path)
{
    const char *section =
        strstr(read_text(source_path("docs/guide/recipes.md")), test_format("\n## %s\n", heading));
    ck_assert_msg(section, "docs/guide/recipes.md lacks %s", heading);
    const char *script = strstr(section, "```sh\n") + strlen("```sh\n");
    write_text(path, test_format("%.*s", (int)(strstr(script, "```") - script), script));
    ck_assert(!access("bin", F_OK) || (!mkdir("bin", 0700) && !symlink(program_path(), "bin/doppel")));
}

#define WITH_DOPPEL "set -e; export PATH=$PWD/bin:$PATH TMPDIR=$PWD;"
#define HEADER "id,name,email,city,updated_at\n"
#define MONDAY                                                                                               \
    HEADER "1,Nora Quill,nq@mail.example,Austin,2016-01-01\n"                                                \
           "2,Nora Quill,nq@mail.example,Portland,2024-06-01\n"                                              \
           "3,\"Brandt, Ivo\",ib@post.example,=Denver,2020-02-02\n"                                          \
           "4,Ada Frost,af@post.example,,2021-03-03\n"
#define SHOW                                                                                                 \
    "psql -At -c 'SELECT id, cluster_id FROM customer_clusters ORDER BY 1' -c 'SELECT id, city FROM "        \
    "merged_customers ORDER BY 1'"

/* On Tuesday the shop loses Nora's first record, billing gains a customer, and the desk has a deletion and a
 * late row. */
static void write_three_sources(void)
{
    ck_assert(!mkdir("tuesday.d", 0700));
    write_text("contacts.csv", "ContactId,name,email,city,updated_at\n"
                               "1,Nora Quill,nq@mail.example,Austin,2026-01-01\n"
                               "2,Ivo Brandt,ib@post.example,Denver,2026-01-01\n");
    write_text("tuesday.d/contacts.csv", "ContactId,name,email,city,updated_at\n"
                                         "2,Ivo Brandt,ib@post.example,Denver,2026-01-01\n");
#define ACCOUNTS                                                                                             \
    "account_no,customer,invoice_email,city,modified\n1,Nora Quill,nq@mail.example,Salem,2026-02-01\n"
    write_text("accounts.csv", ACCOUNTS);
    write_text("tuesday.d/accounts.csv", ACCOUNTS "2,Leo Marsh,lm@post.example,Tulsa,2026-03-01\n");
    write_text("requesters.csv", "requester,display_name,email,changed\n"
                                 "1,Ada Frost,af@post.example,2026-02-01\n"
                                 "2,Ivo Brandt,ib@post.example,2026-02-01\n");
    write_text("tuesday.d/requesters.csv", "requester,display_name,email,changed,op\n"
                                           "1,,,2026-03-01,delete\n"
                                           "2,Uma Reyes,ur@post.example,2020-01-01,update\n");
}

#define SHOW_MASTER                                                                                          \
    "psql -At -c \"SELECT name, city, string_agg(r.id, ' ' ORDER BY r.id) FROM master m JOIN "               \
    "master_records r ON "                                                                                   \
    "master_id = m.id GROUP BY 1, 2 ORDER BY 1\""
#define SHOW_NORAS_ID "psql -At -c \"SELECT id FROM master WHERE name = 'Nora Quill'\""

/* One test has all three recipes, because a new database takes seconds to start. Under root it runs as
 * another user, who cannot enter the test's folder. */
TEST(postgresql_gets_the_clusters_whole_day_by_day_and_from_three_sources)
{
    save_recipe("A master from three sources", "master.sh");
    write_three_sources();
    save_recipe("PostgreSQL in and out", "whole.sh");
    save_recipe("A daily load", "daily.sh");
    write_text("today.csv", MONDAY);
    write_text("tuesday.csv", HEADER "1,Nora Quill,nq@mail.example,Salem,2025-01-01\n"
                                     "4,\"Brandt, Ivo\",ib@post.example,=Denver,2025-01-01\n"
                                     "5,Leo Marsh,lm@post.example,Tulsa,2025-01-01\n");
    expect_success(process_run(
        NULL,
        WORDS(
            "env", "TMPDIR=/tmp", "pg_virtualenv", "-t", "sh", "-c",
            WITH_DOPPEL
            "psql -c 'CREATE TABLE customers (id bigint, name text, email text, city text, updated_at date)'"
            " -c '\\copy customers FROM today.csv CSV HEADER';"
            "sh whole.sh;" SHOW "> whole;"
            "sh daily.sh;" SHOW "> monday;"
            "mv tuesday.csv today.csv; sh daily.sh;" SHOW "> tuesday;"
            "doppel forget 5 2 --state registry; sh daily.sh;" SHOW "> wednesday;"
            "sh master.sh;" SHOW_MASTER "> master1;" SHOW_NORAS_ID "> nora1;"
            "mv tuesday.d/* .; sh master.sh;" SHOW_MASTER "> master2;" SHOW_NORAS_ID "> nora2")));
    ck_assert_str_eq(
        read_text("master1"),
        "Ada Frost||desk:1\nIvo Brandt|Denver|desk:2 shop:2\nNora Quill|Salem|billing:1 shop:1\n");
    ck_assert_str_eq(
        read_text("master2"),
        "Ivo Brandt|Denver|desk:2 shop:2\nLeo Marsh|Tulsa|billing:2\nNora Quill|Salem|billing:1\n");
    ck_assert_str_eq(read_text("nora2"), read_text("nora1"));
    ck_assert_str_eq(read_text("whole"), "1|1\n2|1\n3|3\n4|4\n1|Portland\n3|=Denver\n4|\n");
    ck_assert_str_eq(read_text("monday"), read_text("whole"));
    ck_assert_str_eq(read_text("tuesday"), "1|1\n2|1\n3|3\n4|3\n5|5\n1|Salem\n3|=Denver\n5|Tulsa\n");
    ck_assert_str_eq(read_text("wednesday"), "1|1\n3|3\n4|3\n1|Salem\n3|=Denver\n");
}

TEST(the_reference_recipe_keeps_the_strangers)
{
    save_recipe("A reference list", "reference.sh");
    write_text("signups.csv", MONDAY);
    write_text("members.csv",
               "id,Surname,Given name,E-mail\nm1,Quill,Nora,nq@mail.example\nm2,Brandt,Ivo,ib@post.example\n"
               "m3,Marsh,Leo,lm@post.example\n");
    expect_success(process_run(NULL, WORDS("sh", "-c", WITH_DOPPEL "sh reference.sh")));
    ck_assert_str_eq(read_text("strangers.txt"), "4\n");
}

TEST(the_screening_recipe_finds_aliases_and_near_misses)
{
    save_recipe("Screening against a list with aliases", "screen.sh");
    write_text("watchlist.csv", "id,name,aliases,born\n"
                                "1,Ivo Brandt,Viktor Marlowe; Ian Brand,1948-04-04\n"
                                "2,Ada Frost,Ada Winter,1985-07-21\n"
                                "3,Omar Haddad,,1979-10-30\n");
    write_text("customers.csv", "id,name,born\n"
                                "1,Viktor Marlowe,1948-04-04\n"
                                "2,Ada Vinter,1931-02-03\n"
                                "3,Omar Haddad,2003-05-17\n"
                                "4,Nora Quill,1980-03-25\n"
                                "5,Omar Lindqvist,1966-06-09\n");
    const char *const *screen =
        WORDS("sh", "-c", WITH_DOPPEL "sh screen.sh; cut -d, -f1,2 hits.csv to_check.csv");
    ck_assert_str_eq(process_output(screen),
                     "id,reference_id\ncustomers.csv:1,watchlist.csv:1\n"
                     "id,reference_id\ncustomers.csv:2,watchlist.csv:2\ncustomers.csv:3,watchlist.csv:3\n");
    assert_contains(
        read_text("to_check.csv"),
        "equal: name (given); one_edit: name (family); different: born; under another name: aliases");

    write_text("cleared.csv", "id_a,id_b,decision\ncustomers.csv:3,watchlist.csv:3,different\n");
    doppel_ok("decide", "cleared.csv", "--state", "screening");
    ck_assert_str_eq(process_output(screen), "id,reference_id\ncustomers.csv:1,watchlist.csv:1\n"
                                             "id,reference_id\ncustomers.csv:2,watchlist.csv:2\n");
    assert_contains(doppel("run", "customers.csv", "--near-misses", "5").err, "it needs --reference");
}

TEST(the_households_recipe_joins_those_at_one_door)
{
    save_recipe("Households", "households.sh");
    write_text("people.csv",
               "id,name,born,street,zip\n1,Nora Quill,1980-03-25,9 Elm St,97301\n"
               "2,Ada Frost,1951-06-30,11 Elm St,97301\n3,Ivo Brandt,1977-11-02,9 Elm Street,97301\n"
               "4,Leo Quill,2010-01-17,9 Elm St,97301\n5,Nora Quill,1980-03-25,9 Elm St,97301\n");
    expect_success(process_run(NULL, WORDS("sh", "-c", WITH_DOPPEL "sh households.sh")));
    ck_assert_str_eq(read_text("households.csv"),
                     "cluster_id,household\nent_1,ent_1\nent_2,ent_2\nent_3,ent_1\nent_4,ent_1\n");
}
