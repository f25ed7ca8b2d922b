/* Columns that describe a companion or the occasion, and not the entity. */
#include "common/base/json_members.h"
#include "matching/matcher/training.h"
#include "tests/matching/crowd.h"
#include "tests/matching/harness.h"
#include "tests/matching/people.h"
#include "tests/support/report.h"

#define OWN_COLUMNS 11 /* of the contacts profile, with the id */

/* Writes in.csv: an address book of 1,200 records, with these kinds of extra column. */
static void generate(const char *extra, int seed)
{
    doppel_ok("generate", "--profile", "contacts", "--originals", "900", "--duplicates", "300", "--seed",
              test_format("%d", seed), "--extra", extra, "--out", "generated.csv");
    people_rewrite("generated.csv", "{ $1 = NR == 1 ? \"id\" : NR - 1; print }", "in.csv");
}

/* The F1 of one result's pairs of records that share a cluster, with the other's as the truth. */
static double likeness(const char *folder, const char *other)
{
    const char *program = "FNR == 1 { next } NR == FNR { first[$1] = $2; a += in_a[$2]++; next }"
                          "{ b += in_b[$2]++; both += in_both[first[$1], $2]++ }"
                          "END { print (a > 100 ? 2 * both / (a + b) : 0) }";
    return strtod(process_output(WORDS("awk", "-F,", program, test_format("%s/clusters.csv", folder),
                                       test_format("%s/clusters.csv", other))),
                  NULL);
}

/* "SUBJECT: WHY" of a column in a profile. */
static const char *subject_in(const json_t *profile, const char *name)
{
    const json_t *columns = json_object_get(profile, "columns");
    for (size_t i = 0; i < json_array_size(columns); i++) {
        const json_t *column = json_array_get(columns, i), *why = json_object_get(column, "why");
        if (!strcmp(json_string_value(json_object_get(column, "name")), name))
            return test_format("%s%s%s", json_string_value(json_object_get(column, "subject")),
                               why ? ": " : "", why ? json_string_value(why) : "");
    }
    ck_abort_msg("the profile has no column %s", name);
    return NULL;
}

static const char *subject_printed(struct outcome outcome, const char *name)
{
    json_t *profile = json_loads(outcome.out, 0, NULL);
    const char *subject = subject_in(profile, name);
    json_decref(profile);
    return subject;
}

#define profiled(name, ...) subject_printed(doppel_ok("profile", "in.csv", "--json", ##__VA_ARGS__), name)
#define reported(name) subject_in(report_member("out", "profile"), name)

static void rename_extras(const char *headers)
{
    people_rewrite("in.csv",
                   test_format("NR == 1 { NF = %d; $0 = $0 \",%s\" } { print }", OWN_COLUMNS, headers),
                   "in.csv");
}

/* Headers that mislead or mean nothing, or NULL for the generator's own, which tell. */
static const struct noise {
    const char *kind, *headers;
} noises[] = {
    {"order", "c1,c2,c3,c4,c5"},
    {"order", NULL},
    {"order", "account,since,title,model,amount"},
    {"clerk", NULL},
    {"clerk", "contact,anniversary"},
    {"clerk", "c1,c2"},
    {"agent", NULL},
    {"agent", "name,email_2,mobile"},
    {"agent", "c1,c2,c3"},
    {"session", NULL},
    {"session", "c1,c2,c3"},
    {"mother", NULL},
};

TEST_EACH(a_column_of_noise_under_any_header_leaves_the_clusters_nearly_as_they_were, COUNT_OF(noises))
{
    generate(noises[_i].kind, _i);
    if (noises[_i].headers)
        rename_extras(noises[_i].headers);
    people_rewrite("in.csv", test_format("{ NF = %d; print }", OWN_COLUMNS), "plain.csv");
    doppel_ok("run", "plain.csv", "--out", "plain");
    doppel_ok("run", "in.csv");
    ck_assert_double_ge(likeness("plain", "out"), 0.97);
}

/* No word list knows whose columns these are. Each has a name, and more that passes for an identity. */
static const struct stranger {
    const char *headers, *pattern;
    unsigned distinct;
} strangers[] = {
    {"pet_name,pet_sex,pet_birth_date", "$g,$x,$b", 1200},
    {"referrer_first_name,referrer_last_name,referrer_email", "$g,$f,$e", 1200},
    {"driver,driver_mobile,driver_dob", "$g $f,$p,$b", 250},
    {"c1,c2,c3", "$g $f,$p,$b", 250},
    {"depot,depot_street,depot_town", "$o,$a,$c", 15},
    {"book_title,isbn", "$t,$n", 250},
    {"receipt_no,paid_on", "$n,202$d-0$1-1$d", 1200},
};

/* The entity's own columns, as awk fields of the generated file, and their headers. */
static const char *const bearers[] = {"$2, $3, $4, $5", "$2, $3, $7, $8"};

/* How like the clusters of the entity's own columns are those of a file that has the stranger's too. */
static double likeness_beside(const struct stranger *stranger, const char *own_fields, int seed)
{
    generate("session", seed);
    people_rewrite("in.csv", test_format("{ print $1, %s }", own_fields), "plain.csv");
    write_text("others.csv", crowd_of(stranger->pattern, stranger->distinct));
    const char *program = test_format("NR == FNR { sub(/^[^,]*,/, \"\"); others[count++] = $0; next }"
                                      "{ $1 = $1 \",\" (FNR == 1 ? \"%s\" : others[FNR %% %u]); print }",
                                      stranger->headers, stranger->distinct);
    write_text("in.csv",
               process_output(WORDS("awk", "-F,", "-v", "OFS=,", program, "others.csv", "plain.csv")));
    doppel_ok("run", "plain.csv", "--out", "plain");
    doppel_ok("run", "in.csv");
    return likeness("plain", "out");
}

TEST_EACH(somebody_elses_name_does_not_take_the_place_of_the_entitys, COUNT_OF(strangers) * COUNT_OF(bearers))
{
    ck_assert_double_ge(likeness_beside(&strangers[(size_t)_i / COUNT_OF(bearers)],
                                        bearers[(size_t)_i % COUNT_OF(bearers)], _i),
                        0.96);
}

/* Plain headers, over values that come with the row. */
static const struct stranger visits[] = {
    {"lat,lon,url", "$l,https://listings.example/item/$d$d$d$d$d$d", 1200},
    {"destination,postal_code", "$a,$z", 900},
};

TEST_EACH(the_page_or_the_place_of_a_visit_parts_no_duplicates, COUNT_OF(visits))
{
    ck_assert_double_ge(likeness_beside(&visits[_i], "$2, $3, $6, $7", _i), 0.96);
}

static const struct stranger purchases[] = {
    {"reference,auth_code", "AB$d$d$d$d$d$d,$d$d$d$d$d$d", 1200},
    {"store,store_city", "$o,$c", 40},
    {"merchant,card", "$o,$d$d$d$d", 150},
    {"c1,c2", "$g $f,202$d-0$1-1$d", 60},
};

static const char *const contacts[] = {"$6", "$6, $7, $5", "$7, $8, $11"};

TEST_EACH(in_a_file_without_names_a_contact_shows_which_columns_are_noise,
          COUNT_OF(purchases) * COUNT_OF(contacts))
{
    ck_assert_double_ge(likeness_beside(&purchases[(size_t)_i / COUNT_OF(contacts)],
                                        contacts[(size_t)_i % COUNT_OF(contacts)], _i),
                        0.96);
}

/* Writes in.csv: 200 firms with three rows each, which keep the first `kept` columns of the pattern. */
static void write_firms(const char *headers, const char *pattern, int kept)
{
    write_text("crowd.csv", crowd_of(pattern, 600));
    people_rewrite(
        "crowd.csv",
        test_format("NR == 1 { print \"id,%s\" }"
                    "{ for (i = 2; i <= 1 + %d; i++) $i = own[i] = NR %% 3 == 1 ? $i : own[i] } NR <= 600",
                    headers, kept),
        "in.csv");
}

static const char *first_warning(void)
{
    return text_in(json_array_get(report_member("out", "warnings"), 0), "cause");
}

/* They may be branches, so only the user can tell. */
TEST(a_place_that_alone_parts_all_the_firms_of_one_name_gets_a_warning_with_the_result_without_it)
{
    write_firms("company,destination,zip", "$o,$a,$z", 1);
    doppel_ok("run", "in.csv");
    ck_assert_double_ge(cluster_figure("count"), 594);
    ck_assert_str_eq(
        first_warning(),
        "The result rests on a doubtful reading: \"destination\" as the entity's address, \"zip\" as "
        "the entity's postcode. Now 0 of 600 records have a duplicate. Without those columns, a "
        "trial found a match for 600 of 600. Of these, 0 have that match now too.");
    doppel_ok("run", "in.csv", "--subject", "destination=occasion,zip=occasion");
    ck_assert_double_le(cluster_figure("count"), 200);
}

TEST(the_warning_of_a_doubtful_column_outlasts_a_restart_and_goes_with_the_users_word)
{
    write_firms("company,destination", "$o,$a", 1);
    doppel_ok("run", "in.csv", "--state", "state");
    doppel_ok("report", "--state", "state");
    assert_contains(first_warning(), "a match for 600 of 600");
    doppel_ok("rebuild", "--state", "state", "--subject", "destination=entity");
    doppel_ok("report", "--state", "state");
    assert_lacks(read_text("out/report.json"), "doubtful_column");
}

static const struct parted {
    const char *headers, *pattern;
    int kept;
    const char *reading;
} parted[] = {
    {"company,zip,premises", "$o,$z,$a", 2, "\"premises\" as the entity's address"},
    {"name,premises", "$o of $c and $f,$a", 1, "\"premises\" as the entity's address"},
    {"email,paper", "$e,About the $t for $c", 1, "\"paper\" as the entity's"},
    {"email,paper", "$e,A study from $c of $f and $g", 1, "\"paper\" as the entity's"},
    {"email,guest", "$e,$g $f", 1, "\"guest\" as the entity's full_name"},
    {"company,guest", "$o of $c and $f,$g $f", 1, "\"guest\" as the entity's full_name"},
};

TEST_EACH(rows_that_may_be_branches_papers_or_colleagues_stay_apart_with_a_warning, COUNT_OF(parted))
{
    write_firms(parted[_i].headers, parted[_i].pattern, parted[_i].kept);
    doppel_ok("run", "in.csv");
    ck_assert_double_ge(cluster_figure("count"), 590);
    assert_contains(first_warning(), parted[_i].reading);
}

/* The file may list firms with changing contacts, or people with their employers. */
TEST(names_of_people_that_give_way_to_a_firms_get_a_warning_with_the_result_if_they_had_not)
{
    write_firms("company,address,guest", "$o,$a,$g $f", 2);
    doppel_ok("run", "in.csv");
    assert_contains(first_warning(), "\"guest\" as somebody else's full_name. Now 600 of 600");
    assert_contains(first_warning(), "As the entity's, a trial found a match for 0 of 600");
}

/* The file may list books with whoever sold each, or each firm's own books. */
TEST(a_headed_name_whose_rows_share_nothing_else_is_doubted_beside_one_whose_rows_do)
{
    write_firms("title,author,vendor", "A study from $c of $f,$g $f,$f $s$v Ltd", 2);
    people_rewrite("in.csv", "NR > 1 && NR <= 252 { pool[NR] = $4 } NR > 252 { $4 = pool[NR % 251 + 2] } 1",
                   "in.csv");
    doppel_ok("run", "in.csv");
    assert_contains(first_warning(), "\"vendor\" as the entity's name");
    assert_contains(first_warning(), "a match for 600 of 600. Of these, 0 have that match now too.");
}

TEST(a_second_firm_that_differs_in_every_row_is_doubted_even_under_a_plain_header)
{
    write_firms("name,address,company", "$o,$a,$g $f $d$d Ltd", 2);
    doppel_ok("run", "in.csv");
    assert_contains(first_warning(), "\"company\" as the entity's name");
    assert_contains(first_warning(), "a match for 600 of 600");
}

TEST(coordinates_that_differ_by_a_few_metres_are_not_doubted)
{
    write_text("crowd.csv", crowd_of("$o,$l", 400));
    people_rewrite("crowd.csv",
                   "NR == 1 { print \"id,company,lat,lon\" } NR <= 400 { print; $1 = $1 \"b\";"
                   "$3 = sprintf(\"%.6f\", $3 + 0.00007); $4 = sprintf(\"%.6f\", $4 - 0.00005); print }",
                   "in.csv");
    doppel_ok("run", "in.csv");
    assert_lacks(read_text("out/report.json"), "\"doubted\": true");
    ck_assert_double_le(cluster_figure("count"), 404);
}

/* Files without duplicates, in which rows share a name or a number. The awk program gets lines of a crowd. */
static const struct no_duplicates {
    const char *headers, *pattern, *program;
} no_duplicates[] = {
    {"company,employee_name,employee_email,address", "$o,$g $f,$e,$a",
     "NR % 6 == 1 { firm = $2; at = $5 } { $2 = firm; $5 = at }"},
    {"business_name,location_address,location_zip,tax_id", "$o,$a,$z,$n",
     "NR % 6 == 1 { firm = $2; tax = $5 } { $2 = firm; $5 = tax }"},
    {"first_name,last_name,BIRTH_DT,address,phone", "$g,$f,$b,$a,$p",
     "NR % 10 == 2 { $2 = given; $3 = family; $5 = at; $6 = phone; sub(/19[0-9][0-9]/, 2015, $4) }"
     "{ given = $2; family = $3; at = $5; phone = $6 }"},
    {"first_name,last_name,dob,policy_id,address", "$g,$f,$b,$n,$a",
     "NR % 3 == 1 { family = $3; policy = $5; at = $6 } { $3 = family; $5 = policy; $6 = at }"},
    {"store,address,zip", "$o,$a,$z",
     "NR <= 41 { chain[NR] = $2 } NR % 2 { at = $3; zip = $4 } NR > 41 { $2 = chain[NR % 41 + 1] }"
     "{ $3 = at; $4 = zip }"},
    {"address,apartment,zip", "$a,$d,$z",
     "NR % 3 == 1 { at = $2; zip = $4 } { $2 = at; $3 = NR % 30 + 1; $4 = zip }"},
    {"chapter,isbn", "$t $c $f,$n", "NR % 2 { book = $3 } { $3 = book }"},
};

TEST_EACH(colleagues_branches_and_relatives_stay_apart_under_unknown_headers, COUNT_OF(no_duplicates))
{
    const struct no_duplicates *file = &no_duplicates[_i];
    write_text("crowd.csv", crowd_of(file->pattern, 600));
    people_rewrite("crowd.csv",
                   test_format("NR == 1 { print \"id,%s\" } %s NR <= 600", file->headers, file->program),
                   "in.csv");
    doppel_ok("run", "in.csv");
    ck_assert_double_ge(cluster_figure("count"), 594);
}

/* The bolts' search, which is left out here, would go by the occasion's words instead. */
TEST(beside_an_occasion_the_matcher_itself_finds_the_records_that_share_a_plain_date)
{
    struct matcher *matcher = harness_open("name=full_name,day=date,item=text", ENTITY_PERSON);
    matcher->model.profile.columns[2].subject = SUBJECT_OCCASION;
    matcher->model.profile.columns[2].grounds = GROUNDS_USER;
    harness_add("Ynna Cherwvka|1958-09-03|lamp", NO_RECORD);
    harness_add("Inma Khetevko|1958-09-03|mug", NO_RECORD);
    assert_ok(training_run(matcher, &test_error));
    ck_assert_uint_eq(matcher->kept.edges.count, 1);
    harness_close();
}

TEST(a_mothers_name_under_no_header_is_a_companions)
{
    generate("mother", 1);
    rename_extras("c1,c2");
    assert_contains(profiled("c1"), "companion");
}

TEST(the_profile_gives_each_columns_subject_and_the_reason)
{
    generate("mother,agent,order", 1);
    rename_extras("mother_name,mother_phone,c1,c2,c3,c4,c5,product_name,product_code,product_price");
    struct outcome profile = doppel_ok("profile", "in.csv", "--json");
    ck_assert_str_eq(subject_printed(profile, "last_name"), "entity");
    ck_assert_str_eq(subject_printed(profile, "mother_name"), "companion: its header says so");
    ck_assert_str_eq(subject_printed(profile, "product_name"), "occasion: its header says so");
    ck_assert_str_eq(subject_printed(profile, "c5"),
                     "occasion: duplicates agree in it no more than strangers do");
    assert_contains(doppel_ok("profile", "in.csv").out, "mother_name, mother_phone (its header says so)");
}

TEST(a_few_mailboxes_are_not_those_of_many_names)
{
    doppel_ok("generate", "--profile", "contacts", "--originals", "200", "--duplicates", "0", "--extra",
              "agent", "--out", "in.csv");
    rename_extras("c1,c2,c3");
    ck_assert_str_eq(profiled("c2"), "companion: it has far fewer values than there are names");
}

TEST(the_user_can_give_a_subject_and_a_role_makes_a_column_the_entitys)
{
    generate("agent", 1);
    ck_assert_str_eq(profiled("phone", "--subject", "phone=occasion"), "occasion: it was given so");
    ck_assert_str_eq(profiled("agent_email", "--subject", "agent_email=entity"), "entity");
    ck_assert_str_eq(profiled("agent_email", "--role", "agent_email=email"), "entity");
    ck_assert_str_eq(
        profiled("agent_email", "--role", "agent_email=email", "--subject", "agent_email=companion"),
        "companion: it was given so");
}

TEST(a_column_that_is_given_to_the_occasion_weighs_nothing)
{
    const char *csv =
        "id,name,born,ssn\n1,Ana Paz,1980-03-25,412-55-1290\n2,Ana Paz,1952-11-02,388-20-7741\n";
    ck_assert_str_eq(deduplicate(csv), "1 2 ");
    ck_assert_str_eq(deduplicate(csv, "--subject", "born=occasion,ssn=occasion"), "1 1 ");
}

TEST(a_wrong_subject_or_column_is_refused_with_the_way_out)
{
    write_text("in.csv", "name,phone\nAna Paz,3221-4567\n");
    struct outcome subject = doppel("run", "in.csv", "--subject", "phone=uncle");
    ck_assert_int_eq(subject.status, 2);
    assert_contains(subject.err, "uncle");
    assert_contains(subject.err, "companion");
    struct outcome column = doppel("profile", "in.csv", "--subject", "fone=occasion");
    ck_assert_int_eq(column.status, 2);
    assert_contains(column.err, "did you mean \"phone\"");
}

TEST(a_topology_from_init_keeps_the_subjects)
{
    generate("mother,agent", 1);
    doppel_ok("init", "in.csv", "--out", "mine.yaml");
    doppel_ok("run", "in.csv", "--topology", "mine.yaml");
    assert_contains(reported("mother_name"), "companion");
    assert_contains(reported("agent_email"), "occasion");
    ck_assert_str_eq(reported("email"), "entity");
}

static const struct list {
    const char *header, *pattern, *column;
} lists[] = {
    {"id,agent_name,agent_email,agent_phone,city", "$g $f,$e,$p,$c", "agent_name"},
    {"id,product_name,product_price,category", "$t,$m,$k", "product_name"},
};

TEST_EVERY_CASE(in_a_list_of_agents_or_products_their_columns_are_the_entitys, COUNT_OF(lists))
{
    deduplicate(test_format("%s\n%s", lists[_i].header, crowd_of(lists[_i].pattern, 200)));
    ck_assert_str_eq(reported(lists[_i].column), "entity");
    ck_assert_double_gt(report_number("out", "pairs.count"), 0);
}

TEST(customers_with_many_orders_are_still_the_entity)
{
    doppel_ok("generate", "--profile", "contacts", "--originals", "80", "--duplicates", "900",
              "--duplicates-per-record", "20", "--distribution", "uniform", "--changes-per-record", "0",
              "--extra", "order", "--out", "in.csv");
    doppel_ok("run", "in.csv");
    ck_assert_str_eq(reported("last_name"), "entity");
    ck_assert_str_eq(reported("email"), "entity");
    assert_contains(reported("product_name"), "occasion");
    ck_assert_double_ge(cluster_figure("f1"), 0.95);
}

TEST(a_birth_date_that_differs_in_every_row_is_doubted_until_it_has_a_subject)
{
    generate("clerk", 1);
    people_rewrite("in.csv", "NR > 1 { $5 = (1940 + NR % 60) substr($13, 5) } { NF = 11; print }", "in.csv");
    doppel_ok("run", "in.csv");
    assert_contains(first_warning(), "\"birth_date\" as the entity's birth_date");
    assert_contains(read_text("out/report.json"), "doubtful_column");
    doppel_ok("run", "in.csv", "--subject", "birth_date=occasion");
    assert_lacks(read_text("out/report.json"), "doubtful_column");
}

TEST(subjects_survive_a_restart)
{
    generate("mother,order", 1);
    rename_extras("mother_name,mother_phone,c1,c2,c3,c4,c5");
    people_rewrite("in.csv", "NR <= 1190", "first.csv");
    people_rewrite("in.csv", "NR == 1 || NR > 1190", "second.csv");
    doppel_ok("run", "in.csv", "--subject", "zip=occasion", "--out", "whole");
    doppel_ok("run", "first.csv", "--subject", "zip=occasion", "--state", "state");
    doppel_ok("run", "second.csv", "--state", "state");
    ck_assert_str_eq(reported("mother_name"), "companion: its header says so");
    ck_assert_str_eq(reported("c3"), "occasion: duplicates agree in it no more than strangers do");
    ck_assert_str_eq(reported("zip"), "occasion: it was given so");
    ck_assert_double_ge(likeness("whole", "out"), 0.99);
}
