/* The generator's columns about something other than the person. */
#include "tests/matching/people.h"

#define CONTACTS "generate", "--profile", "contacts", "--originals", "1500", "--duplicates", "500"

static const char *awk(const char *program)
{
    return process_output(WORDS("awk", "-F", ", ", program, "in.csv"));
}

TEST(extra_columns_change_no_other_cell)
{
    doppel_ok(CONTACTS, "--extra", "clerk,order,agent,session,mother", "--out", "in.csv");
    ck_assert_str_eq(awk("NF != 26"), "");
    assert_same_lines(awk("BEGIN { OFS = FS } { NF = 11; print }"), doppel_ok(CONTACTS).out);
}

TEST(an_agent_comes_whole_from_a_small_pool)
{
    doppel_ok(CONTACTS, "--extra", "agent", "--out", "in.csv");
    ck_assert_str_eq(awk("NR > 1 { phones += !phone[$14]++; agents += !agent[$12, $13, $14]++ }"
                         "END { print phones, agents }"),
                     "30 30\n");
}

TEST(a_mother_stays_with_a_person_and_is_shared_by_siblings_alone)
{
    doppel_ok(CONTACTS, "--extra", "mother", "--out", "in.csv");
    ck_assert_str_eq(awk("NR > 1 { split($1, id, \"-\"); p = id[2]; m = $12 $13;"
                         "  changed += p in mother && mother[p] != m; mother[p] = m }"
                         "END { for (p in mother) mothers += !children[mother[p]]++;"
                         "  for (p = 2; p < 1500; p += 4) siblings += mother[p] == mother[p + 1];"
                         "  print changed, (siblings > 50), mothers + siblings }"),
                     "0 1 1500\n");
}

TEST(an_unknown_kind_is_refused_with_the_known_ones)
{
    struct outcome refusal = doppel("generate", "--extra", "clerk,uncle");
    ck_assert_int_eq(refusal.status, 2);
    assert_contains(refusal.err, "\"uncle\" is no kind of column; give clerk, order");
}
