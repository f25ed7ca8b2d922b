#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/process.h"
#include "tests/support/test.h"

/* The samples were written on another day, perhaps by another compiler, so this also pins the seed's promise.
 */
TEST(the_committed_samples_are_what_make_samples_writes)
{
    expect_success(
        process_run(NULL, WORDS("env", "-u", "MAKEFLAGS", "make", "--assume-old=all", "-C", source_path("."),
                                "samples", test_format("DOPPEL=%s", program_path()),
                                test_format("SAMPLES=%s", test_keep(getcwd(NULL, 0))))));
    static const char *const names[] = {"sample.csv", "vaccinations.csv"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        ck_assert_msg(
            !strcmp(read_text(names[i]), read_text(source_path(test_format("datasets/%s", names[i])))),
            "datasets/%s is out of date; run make samples", names[i]);
}

TEST(the_seed_decides_the_bytes_wherever_they_go)
{
    const char *printed = doppel_ok("generate", "--seed", "7").out;
    ck_assert_uint_eq(count_lines(printed), 1 + 9000 + 1000);
    ck_assert_str_eq(doppel_ok("generate", "--seed", "7", "--out", "people.csv").out, "");
    ck_assert(!strcmp(read_text("people.csv"), printed));
    ck_assert(strcmp(doppel_ok("generate", "--seed", "8").out, printed));
}

TEST(the_largest_run_starts_at_once_with_febrls_header)
{
    struct outcome outcome = process_run(
        NULL, WORDS("sh", "-c", "\"$0\" generate --originals 900000000 --duplicates 900000000 | head -n 1000",
                    program_path()));
    ck_assert_uint_eq(count_lines(outcome.out), 1000);
    assert_contains(
        outcome.out,
        "rec_id, given_name, surname, street_number, address_1, address_2, suburb, postcode, state, "
        "date_of_birth, age, phone_number, soc_sec_id, blocking_number\nrec-");
}

TEST(a_link_is_written_through_and_stays_a_link)
{
    ck_assert(!symlink("target.csv", "link.csv"));
    doppel_ok("generate", "--originals", "5", "--duplicates", "0", "--out", "link.csv");
    ck_assert_uint_eq(count_lines(read_text("target.csv")), 6);
}

TEST(a_failed_write_is_reported_and_leaves_the_old_file)
{
    write_text("people.csv", "old");
    struct outcome outcome =
        process_run(NULL, WORDS("sh", "-c", "trap '' XFSZ; ulimit -f 8; \"$0\" generate --out people.csv",
                                program_path()));
    ck_assert_int_eq(outcome.status, 1);
    assert_contains(outcome.err, "cannot write to people.csv");
    ck_assert_str_eq(read_text("people.csv"), "old");
}

static void write_tables(const char *surnames)
{
    static const char *const names[] = {"givenname", "streetnumber", "address1", "address2",
                                        "suburb",    "postcode",     "state",    "age"};
    ck_assert(!mkdir("tables", 0777));
    for (size_t i = 0; i < COUNT_OF(names); i++)
        write_text(test_format("tables/%s-freq.csv", names[i]), test_format("my %s,1\n", names[i]));
    write_text("tables/surname-freq.csv", surnames);
}

static double occurrences(const char *text, const char *part)
{
    double count = 0;
    for (size_t length = strlen(part); *text; text++)
        count += *text == *part && !strncmp(text, part, length);
    return count;
}

TEST(tables_give_the_values_and_their_frequencies)
{
    write_tables("\ufeff# surnames\r\nnever,0\r\n  often ,   30\r\n\r\n\"rare, jr\",10");
    const char *text = doppel_ok("generate", "--tables", "tables", "--duplicates", "0").out;
    assert_contains(text, "-org, my givenname, often, my streetnumber, my address1, my address2, my suburb, "
                          "my postcode, my state, 19");
    assert_contains(text, ", my age, ");
    assert_lacks(text, "never");
    ck_assert_double_eq_tol(occurrences(text, ", often, ") / occurrences(text, ", rare jr, "), 3, 0.3);
}

static const char *const bad_tables[][2] = {
    {"smith,1\njones\n", "tables/surname-freq.csv:2: expected a value, a comma and a count"},
    {"smith,-1\n", "surname-freq.csv:1: expected"},
    {"smith,4294967296\n", "surname-freq.csv:1: expected"},
    {"jo\xe3o,1\n", "surname-freq.csv:1: the text is not UTF-8"},
    {"# nothing\nsmith,0\n", "surname-freq.csv has no value with a count above 0"},
};

TEST_EACH(a_bad_table_is_refused_with_its_place, COUNT_OF(bad_tables))
{
    write_tables(bad_tables[_i][0]);
    struct outcome outcome = doppel("generate", "--tables", "tables");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, bad_tables[_i][1]);
}

static const char *const bad_options[][3] = {
    {"--originals=10", "--duplicates=31", "need at least 11 originals"},
    {"--tables=absent", "--profile=febrl", "cannot read absent/givenname-freq.csv"},
    {"--tables=absent", "--profile=brazil", "--tables goes with --profile febrl only"},
};

TEST_EACH(options_that_cannot_be_met_are_refused_before_any_output, COUNT_OF(bad_options))
{
    struct outcome outcome = doppel("generate", bad_options[_i][0], bad_options[_i][1]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, bad_options[_i][2]);
    ck_assert_str_eq(outcome.out, "");
}
