/* The deduplicator's accuracy with no options, on each of the generator's profiles.
 *
 * Each floor is a little under the F1 that version 0.1.0 reaches on that input. Raise a floor when the
 * matcher gets better; a change that needs a lower one has made it worse. */
#include <stdlib.h>

#include "tests/matching/people.h"

/* The first 65,536 records are the warm-up. From this many on, the search for candidates tries less hard. */
#define MANY_RECORDS 131072
#define SMALL_FILE 6000
#define LARGE_FILE 150000

/* Writes labelled.csv, whose ids tell the truth, and in.csv, whose ids are the rows' numbers from 1. */
static void generate(const char *profile, unsigned records, const char *most_duplicates,
                     const char *changes_per_duplicate)
{
    unsigned duplicates = records / 4;
    doppel_ok("generate", "--profile", profile, "--originals", test_format("%u", records - duplicates),
              "--duplicates", test_format("%u", duplicates), "--duplicates-per-record", most_duplicates,
              "--changes-per-field", "2", "--changes-per-record", changes_per_duplicate, "--out",
              "labelled.csv");
    /* Febrl's blocking number never changes in a duplicate, so it would give away part of the truth. */
    people_rewrite("labelled.csv",
                   "NR == 1 { columns = NF - ($NF == \"blocking_number\") }"
                   "{ NF = columns; $1 = NR == 1 ? \"id\" : NR - 1; print }",
                   "in.csv");
}

/* F1 over the pairs that share a cluster in out/clusters.csv. A pair counts only if its later record comes
 * after the first `skipped`, so that a loss late in a file is not hidden by the pairs before it. */
static double cluster_f1(unsigned records, unsigned skipped)
{
    char *rest;
    const char *printed = process_output(WORDS(
        "awk", "-F,", "-v", test_format("skipped=%u", skipped),
        "NR == FNR { if (FNR > 1) { cluster[$1] = $2; listed++ } next }"
        "FNR > 1 {"
        "    split($1, id, \"-\"); person = id[2]; found = cluster[FNR - 1]; counts = FNR - 1 > skipped;"
        "    real += counts * people[person]++; claimed += counts * clusters[found]++;"
        "    right += counts * both[person, found]++ }"
        "END { print listed, 2 * right / (real + claimed) }",
        "out/clusters.csv", "labelled.csv"));
    ck_assert_uint_eq(strtoul(printed, &rest, 10), records);
    return strtod(rest, NULL);
}

static void assert_f1(const char *profile, unsigned records, unsigned skipped, double least)
{
    double f1 = cluster_f1(records, skipped);
    ck_assert_msg(f1 >= least, "%s, records %u to %u: F1 is %.4f, under %.4f", profile, skipped + 1, records,
                  f1, least);
}

static const struct small_file {
    const char *profile, *changes;
    double least_f1;
} small_files[] = {
    {"contacts", "2", 0.982}, {"contacts", "5", 0.970}, {"brazil", "3", 0.997},
    {"brazil", "8", 0.995},   {"febrl", "3", 0.998},    {"febrl", "10", 0.993},
};

TEST_EVERY_CASE(a_file_within_the_warm_up_keeps_its_f1, COUNT_OF(small_files))
{
    const struct small_file *file = &small_files[_i];
    generate(file->profile, SMALL_FILE, "5", file->changes);
    doppel_ok("run", "in.csv");
    assert_f1(file->profile, SMALL_FILE, 0, file->least_f1);
}

/* With one duplicate for each person, a pair that the search misses is lost. With several, the others often
 * bring it into the cluster all the same, and hide a weaker search. */
static const struct large_file {
    const char *profile, *most_duplicates, *changes;
    unsigned first_run; /* the records that an earlier run stores, or 0 */
    double least_f1;
    double least_late_f1; /* of the records after MANY_RECORDS */
} large_files[] = {
    {"contacts", "1", "5", 80000, 0.952, 0.949},
    {"febrl", "5", "10", 0, 0.981, 0.977},
    {"brazil", "1", "8", 140000, 0.995, 0.994},
};

TEST_EACH(a_large_state_keeps_its_f1_in_one_run_or_two, COUNT_OF(large_files))
{
    const struct large_file *file = &large_files[_i];
    generate(file->profile, LARGE_FILE, file->most_duplicates, file->changes);
    if (file->first_run) {
        people_rewrite("in.csv", test_format("NR <= %u", 1 + file->first_run), "first.csv");
        people_rewrite("in.csv", test_format("NR == 1 || NR > %u", 1 + file->first_run), "second.csv");
        doppel_ok("run", "first.csv", "--state", "state");
        doppel_ok("run", "second.csv", "--state", "state");
    } else {
        doppel_ok("run", "in.csv");
    }
    assert_f1(file->profile, LARGE_FILE, 0, file->least_f1);
    assert_f1(file->profile, LARGE_FILE, MANY_RECORDS, file->least_late_f1);
}
