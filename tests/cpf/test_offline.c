#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>

#include "cpf/number.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#define FIRST "111.444.777-35"
#define SECOND "012.345.678-90"
#define THIRD "000.000.001-91"
#define FOURTH "529.982.247-25"

/* CPFs number `first` to `last` of a fixed series, one on each line. */
static const char *series(uint32_t first, uint32_t last)
{
    struct buffer text = {0};
    for (uint32_t i = first; i <= last; i++)
        buffer_format(&text, "%s\n", cpf_digits(i * 7919).text);
    return test_keep_text(&text);
}

static size_t occurrences(const char *text, const char *part)
{
    size_t count = 0, length = strlen(part);
    for (; *text; text++)
        count += *text == *part && !strncmp(text, part, length);
    return count;
}

static size_t count_of(const char *status, const char *file, const char *list)
{
    return occurrences(expect_success(doppel_with_input(list, "cpf", "check", file, "-")).out, status);
}

#define build(list, file, ...)                                                                               \
    expect_success(doppel_with_input(list, "cpf", "build", "-", "--out", file, __VA_ARGS__))

static void expect_refusal(struct outcome outcome, const char *message)
{
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, message);
    assert_lacks(outcome.out, "absent");
}

TEST(an_exact_set_answers_however_the_cpf_is_typed)
{
    const char *warnings = build("\ufeff" FIRST "\r\n\r\n1234567890\r\n123.456.789-00", "set", "--exact").err;
    assert_contains(warnings, "entry 3 is left out: wrong check digits");
    ck_assert_str_eq(doppel_ok("cpf", "check", "set", "11144477735", SECOND, THIRD, "=1+1", "NA").out,
                     "cpf,status\n11144477735,present\n" SECOND ",present\n" THIRD
                     ",absent\n'=1+1,invalid\nNA,invalid\n");
}

static const char *const packings[] = {"gzip", "iconv -t UTF-16", "iconv -t UTF-16BE | gzip",
                                       "iconv -t CP1252"};

TEST_EACH(a_list_may_be_gzipped_or_in_another_encoding, COUNT_OF(packings))
{
    write_text("bare", FIRST "\r\n" SECOND "\r\n");
    write_text("table", "nome;CPF;dose\nJoão;" FIRST ";Reforço\nInês;" SECOND ";1\n");
    process_output(
        WORDS("sh", "-c",
              test_format("export LC_ALL=C.UTF-8; for f in bare table; do (%s) <$f >$f.packed; done",
                          packings[_i])));
    assert_contains(doppel_ok("cpf", "build", "bare.packed", "--exact", "--out", "set").err, "holds 2 CPFs");
    process_output(WORDS("sh", "-c", "cat table.packed | \"$0\" cpf build - --exact --dose dose --out set",
                         program_path()));
    ck_assert_str_eq(doppel_ok("cpf", "check", "set", "bare.packed", "--dose", "booster").out,
                     "cpf,status\n" FIRST ",present\n" SECOND ",absent\n");
}

TEST(a_piped_list_is_answered_line_by_line)
{
    build(FIRST, "set", "--exact");
    struct process check = doppel_start("cpf", "check", "set", "-");
    process_write(&check, FIRST "\n");
    assert_contains(process_read_line(&check), "cpf,status");
    assert_contains(process_read_line(&check), FIRST ",present");
    expect_success(process_finish(&check));
}

TEST(a_missing_list_is_an_error_and_not_an_invalid_cpf)
{
    build(FIRST, "set", "--exact");
    expect_refusal(doppel_with_input("", "cpf", "check", "set", "mistyped.csv"), "cannot read mistyped.csv");
}

TEST(a_filter_misses_nobody_and_errs_at_the_rate_asked_for)
{
    build(series(1, 20000), "filter", "--error-rate", "0.02");
    ck_assert_uint_eq(count_of(",maybe", "filter", series(1, 20000)), 20000);
    ck_assert_double_eq_tol((double)count_of(",maybe", "filter", series(20001, 40000)), 400, 70);
}

TEST(passing_the_capacity_is_reported)
{
    assert_lacks(build(series(1, 1000), "filter", "--capacity", "1000").err, "warning");
    assert_contains(expect_success(doppel_with_input(series(1001, 2000), "cpf", "add", "filter", "-")).err,
                    "past its capacity of 1,000");
}

TEST(a_second_dose_is_not_a_repeat)
{
    build("nome;CPF;Dose\n\"Silva; \"\"A\"\"\";" FIRST ";1ª Dose\nB;" SECOND ";1\nB;" SECOND ";2a dose\n",
          "set", "--exact", "--dose", "dose");
    ck_assert_str_eq(doppel_ok("cpf", "check", "set", FIRST, SECOND, "--dose", "segunda").out,
                     "cpf,status\n" FIRST ",absent\n" SECOND ",present\n");
    ck_assert_uint_eq(count_of(",present", "set", FIRST "\n" THIRD "\n"), 1);
    ck_assert_uint_eq(count_of(",present", "set", "cpf,dose\n" FIRST ",D1\n" FIRST ",D2\n"), 1);
    assert_contains(doppel_ok("cpf", "info", "set").out, "dose 1: 2 CPFs\ndose 2: 1 CPF");
    expect_refusal(doppel("cpf", "add", "set", THIRD), "no dose");
    expect_refusal(doppel("cpf", "check", "set", THIRD, "--dose", "dsoe"), "neither a column nor a dose");
}

TEST(additions_go_to_the_journal_and_leave_the_date)
{
    build(FIRST, "set", "--exact", "--dose", "1", "--date", "2021-07-15");
    doppel_ok("cpf", "add", "set", "1234567890", FIRST, "--dose", "1a dose");
    doppel_ok("cpf", "add", "set", THIRD, "--dose", "Reforço");
    const char *journal = read_text("set.journal.csv");
    ck_assert_uint_eq(count_lines(journal), 4);
    assert_contains(journal, "-1," SECOND ",1,2");
    assert_contains(journal, "-2," FIRST ",1,2");
    assert_contains(journal, "-1," THIRD ",booster 1,2");
    ck_assert_uint_eq(count_of(",present", "set", FIRST "\n" SECOND "\n" THIRD), 3);
    assert_contains(doppel_ok("cpf", "info", "set").out, "date: 2021-07-15");
}

TEST(additions_at_the_same_time_are_all_kept)
{
    build(FIRST, "set", "--exact");
    struct process adders[] = {doppel_start("cpf", "add", "set", SECOND),
                               doppel_start("cpf", "add", "set", THIRD),
                               doppel_start("cpf", "add", "set", FOURTH)};
    for (size_t i = 0; i < COUNT_OF(adders); i++)
        expect_success(process_finish(&adders[i]));
    assert_contains(doppel_ok("cpf", "info", "set").out, "content: 4 CPFs");
}

static const char *const kinds[] = {"--exact", "--capacity=10000"};

static const char *edition_of(const char *file)
{
    return strstr(doppel_ok("cpf", "info", file).out, "\nedition: ");
}

TEST_EACH(merging_equals_building_from_both_lists, COUNT_OF(kinds))
{
    build(series(1, 3000), "north", kinds[_i], "--date", "2021-07-16");
    build(series(2000, 5000), "south", kinds[_i], "--date", "2021-07-15");
    build(series(1, 5000), "whole", kinds[_i]);
    assert_contains(doppel_ok("cpf", "merge", "north", "south", "--out", "merged").err, "as of 2021-07-15");
    ck_assert_str_eq(edition_of("merged"), edition_of("whole"));
}

TEST_EACH(deltas_apply_in_order_and_keep_local_additions, COUNT_OF(kinds))
{
    build(series(1, 8000), "monday", kinds[_i], "--date", "2021-07-12");
    build(series(1, 8000), "post", kinds[_i], "--date", "2021-07-12");
    build(series(1, 8050), "tuesday", kinds[_i], "--date", "2021-07-13");
    build(series(1, 8100), "wednesday", kinds[_i], "--date", "2021-07-14");
    doppel_ok("cpf", "diff", "monday", "tuesday", "--out", "first");
    doppel_ok("cpf", "diff", "tuesday", "wednesday", "--out", "second");
    struct stat whole, delta;
    ck_assert(!stat("tuesday", &whole) && !stat("first", &delta) && delta.st_size * 10 < whole.st_size);

    doppel_ok("cpf", "add", "post", FIRST);
    expect_refusal(doppel("cpf", "apply", "post", "second"), "does not fit");
    doppel_ok("cpf", "apply", "post", "first", "second");
    assert_contains(doppel_ok("cpf", "apply", "post", "first").err, "already has everything");
    assert_contains(doppel_ok("cpf", "info", "post").out, "date: 2021-07-14");
    doppel_ok("cpf", "add", "wednesday", FIRST, "--no-journal");
    ck_assert_str_eq(edition_of("post"), edition_of("wednesday"));

    expect_refusal(doppel("cpf", "check", "first", FIRST), "is a delta");
    expect_refusal(doppel("cpf", "diff", "tuesday", "monday", "--out", "back"), "name the older file first");
}

TEST(a_delta_says_that_it_cannot_remove)
{
    build(FIRST "\n" SECOND, "old", "--exact");
    build(FIRST, "new", "--exact");
    assert_contains(doppel_ok("cpf", "diff", "old", "new", "--out", "delta").err, "A delta only adds");
}

TEST(mistakes_are_refused_with_the_reason)
{
    write_text("list", FIRST "\n");
    write_text("table", "name,document\nA," FIRST "\n");
    write_text("empty", "");
    build(FIRST, "exact", "--exact");
    build(FIRST, "filter", "--hashes", "3");
    expect_refusal(doppel("cpf", "check", "nowhere", FIRST), "cannot read nowhere");
    expect_refusal(doppel("cpf", "check", "list", FIRST), "not a CPF file");
    expect_refusal(doppel("cpf", "check", "empty", FIRST), "cut short");
    expect_refusal(doppel("cpf", "check", "exact", FIRST, "--dose", "2"), "does not tell doses apart");
    expect_refusal(doppel("cpf", "build", "list", "--out", "list"), "exists and is not");
    expect_refusal(doppel("cpf", "build", "table", "--out", "set"), "--cpf");
    expect_refusal(doppel("cpf", "build", "table", "--out", "set", "--cpf", "documnet"),
                   "did you mean \"document\"");
    expect_refusal(doppel("cpf", "build", "list", "--out", "set", "--date", "2021-02-30"), "--date takes");
    expect_refusal(doppel("cpf", "add", "exact", SECOND, "--journal", "list"), "not a journal");
    expect_refusal(doppel("cpf", "merge", "exact", "filter", "--out", "set"),
                   "exact is an exact set, but filter is");
    ck_assert_str_eq(read_text("list"), FIRST "\n");
}

TEST(the_post_answers_each_line_at_once_and_sees_updates)
{
    build(FIRST, "set", "--exact", "--dose", "1");
    setenv("LC_ALL", "C", 1);
    struct process post = doppel_start("cpf", "post", "set");
    assert_contains(process_read_line(&post), "Data of 2");
    assert_contains(process_read_line(&post), "Type a CPF");
    process_write(&post, "191\n");
    assert_contains(process_read_line(&post), THIRD "  NOT FOUND");
    doppel_ok("cpf", "add", "set", THIRD, "--dose", "2");
    process_write(&post, "191\n");
    assert_contains(process_read_line(&post), "ALREADY VACCINATED: go to the second queue. Doses: 2");
    write_text("set", "DOPPLCPF");
    process_write(&post, "191\n");
    struct outcome end = process_finish(&post);
    expect_refusal(end, "damaged");
    assert_contains(end.out, "there is no answer");
}

TEST(the_post_speaks_portuguese_and_warns_of_a_stale_file)
{
    build(FIRST, "filter", "--date", "2021-07-15");
    setenv("LC_ALL", "pt_BR.UTF-8", 1);
    const char *screen =
        expect_success(doppel_with_input(FIRST "\n" SECOND "\n1114447773\n", "cpf", "post", "filter")).out;
    assert_contains(screen, "Dados de 15/07/2021.\nATENÇÃO: o arquivo está desatualizado");
    assert_contains(screen, FIRST "  TALVEZ JÁ VACINADO");
    assert_contains(screen, SECOND "  NÃO CONSTA");
    assert_contains(screen, "CPF INVÁLIDO: faltam dígitos.");
    assert_lacks(doppel_ok("cpf", "post", "filter", "--stale-after", "100000").out, "desatualizado");
}

TEST(stale_after_is_the_age_in_days_past_which_the_post_warns)
{
    char date[16];
    time_t then = time(NULL) - (time_t)10 * 24 * 60 * 60;
    strftime(date, sizeof date, "%F", gmtime(&then));
    build(FIRST, "filter", "--date", date);
    setenv("LC_ALL", "pt_BR.UTF-8", 1);
    /* The margin is for time zones, and for midnight. */
    assert_contains(doppel_ok("cpf", "post", "filter", "--stale-after", "8").out, "desatualizado");
    assert_lacks(doppel_ok("cpf", "post", "filter", "--stale-after", "12").out, "desatualizado");
}

/* These files were written by the first release. Later ones must read them, and write the same bytes for as
 * long as the format is 1, on any architecture. */
TEST_EACH(files_of_format_1_stay_as_they_are, COUNT_OF(kinds))
{
    const char *kept = source_path(_i ? "tests/cpf/filter-1.cpf" : "tests/cpf/exact-1.cpf");
    ck_assert_uint_eq(count_of(",absent", kept, FIRST "\n" SECOND "\n" THIRD "\n"), 1);
    build("cpf,dose\n" FIRST ",1\n" SECOND ",2\n", "new", kinds[_i], "--dose", "dose", "--date",
          "2021-07-15");
    expect_success(process_run(NULL, WORDS("cmp", kept, "new")));
}
