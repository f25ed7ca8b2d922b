/* Entities with so many records that they alone would make their values look common. */
#include "common/base/random.h"
#include "matching/matcher/matcher.h"
#include "matching/matcher/training.h"
#include "tests/matching/crowd.h"
#include "tests/matching/harness.h"
#include "tests/matching/people.h"

#define CROWD 2000
#define ROWS 300 /* of the large entity */
#define LARGE "Odalys", "Quintanilla", "1971-06-23"

/* One value in four is missing, and one in eight has a wrong character. */
static const char *worn(struct random *random, const char *value)
{
    char *copy = test_format("%s", value);
    uint32_t lot = random_below(random, 8), at = 1 + random_below(random, (uint32_t)strlen(value) - 1);
    if (lot == 2 && copy[at] != '-')
        copy[at] = (char)(copy[at] <= '9' ? '0' + random_below(random, 3) : 'a' + random_below(random, 26));
    return lot < 2 ? "" : copy;
}

/* The large entity's row, with `between` between the values. */
static const char *worn_row(struct random *random, char between)
{
    static const char *const values[] = {LARGE};
    const char *given = worn(random, values[0]), *family = worn(random, values[1]);
    return test_format("%s%c%s%c%s", given, between, family, between, worn(random, values[2]));
}

/* Writes in.csv. The large entity's ids begin with "large". */
static void write_people(void)
{
    struct buffer rows = {0};
    struct random random = {0};
    buffer_format(&rows, "id,first_name,last_name,birth_date\n%s", crowd_of("$g,$f,$b", CROWD));
    for (int row = 0; row < ROWS; row++)
        buffer_format(&rows, "large%d,%s\n", row, worn_row(&random, ','));
    write_text("in.csv", test_keep_text(&rows));
}

TEST(a_large_entity_keeps_a_rare_name)
{
    write_people();
    doppel_ok("run", "in.csv");
    /* Of its rows that have a family name and something more. */
    const char *program = "NR == FNR { is_telling[$1] = /^large/ && $3 && ($2 || $4); next }"
                          "is_telling[$1] { all++; if (++size[$2] > most) most = size[$2] }"
                          "END { print most / all }";
    ck_assert_double_ge(
        strtod(process_output(WORDS("awk", "-F,", program, "in.csv", "out/clusters.csv")), NULL), 0.9);
}

TEST(its_counts_are_the_same_at_any_batch_size_and_after_a_restart)
{
    write_people();
    people_rewrite("in.csv", "NR <= 2500", "first.csv");
    people_rewrite("in.csv", "NR == 1 || NR > 2500", "second.csv");
    doppel_ok("run", "in.csv", "--set", "warm_up=2500", "--out", "whole");
    doppel_ok("run", "in.csv", "--set", "warm_up=2500", "--set", "batch_size=7");
    assert_same_lines(results_in("out"), results_in("whole"));

    for (int has_snapshot = 0; has_snapshot < 2; has_snapshot++) {
        const char *state = test_format("state%d", has_snapshot);
        doppel_ok("run", "first.csv", "--state", state, "--set",
                  has_snapshot ? "snapshot_from=1" : "snapshot_from=1000000");
        doppel_ok("run", "second.csv", "--state", state, "--out", test_format("out%d", has_snapshot));
    }
    assert_same_lines(results_in("out0"), results_in("out1"));
}

static void add_crowd(const char *pattern, unsigned count)
{
    char *lines = test_format("%s", crowd_of(pattern, count));
    for (char *line; *(line = strsep(&lines, "\n"));)
        harness_add(strchr(line, ',') + 1, NO_RECORD);
}

static uint32_t holders(const struct matcher *matcher, const char *fact, const char *value)
{
    return counts_holders(&matcher->counts, harness_fact(fact), counts_tag(cell_of_text(value)), 0);
}

static const struct {
    const char *columns, *others, *sharers, *fact, *value;
    enum entity entity;
} sharers[] = {
    {"given=given_name,family=family_name,born=birth_date", "$g|$f|$b", "Odalys|Quintanilla|$b", "family",
     "quintanilla", ENTITY_PERSON},
    {"firm=name,street=address", "$o|$a", "Zorbex|$a", "firm", "zorbex", ENTITY_ORGANISATION},
    {"name=full_name,street=address,phone=phone", "$g $f|$a|$p", "$g $f|12 Zorbex Road|", "street (street)",
     "zorbex", ENTITY_PERSON},
};

TEST_EACH(namesakes_branches_and_residents_are_not_one_large_entity, COUNT_OF(sharers))
{
    struct matcher *matcher = harness_open(sharers[_i].columns, sharers[_i].entity);
    for (uint32_t column = 0; column < matcher->model.profile.column_count; column++)
        matcher->model.profile.columns[column].grounds = GROUNDS_USER;
    add_crowd(sharers[_i].others, 400);
    add_crowd(sharers[_i].sharers, 60);
    assert_ok(training_run(matcher, &test_error));
    ck_assert_uint_eq(matcher->model.large_entities.tags.count, 0);
    harness_close();
}

TEST_EACH(a_value_counts_once_for_a_large_entity_until_its_last_record_has_gone, 5)
{
    struct matcher *matcher =
        harness_open("given=given_name,family=family_name,born=birth_date", ENTITY_PERSON);
    struct random random = {(uint64_t)_i};
    for (int row = 0; row < ROWS; row++)
        harness_add(test_format("Odalys|%s", strchr(worn_row(&random, '|'), '|') + 1), NO_RECORD);
    harness_add("Bruno|Quintanilla|2003-11-02", NO_RECORD);
    add_crowd("$g|$f|$b", 400);
    assert_ok(training_run(matcher, &test_error));
    ck_assert_uint_eq(large_entities_count(&matcher->model.large_entities, &matcher->model.facts), 1);
    ck_assert_uint_eq(holders(matcher, "family", "quintanilla"), 2);

    uint32_t first = random_below(&random, ROWS);
    for (uint32_t i = 0; i < ROWS; i++)
        matcher_delete(matcher, (first + 7 * i) % ROWS, NULL);
    ck_assert_uint_eq(holders(matcher, "family", "quintanilla"), 1);
    ck_assert_uint_eq(holders(matcher, "given", "odalys"), 0);
    harness_close();
}

/* Those of the stored model's large entities, as a pattern for grep. */
static const char *stored_hashes(void)
{
    const char *script =
        "grep -rha -A4 '\"large_entities\": \\[$' state/appendonlydir | grep -Eo '[0-9]{10}' | sort -u";
    return process_output(WORDS("sh", "-c", script));
}

TEST(its_hashes_reach_no_file_and_go_with_its_last_record_though_strangers_have_those_values)
{
    write_people();
    write_text("in.csv", test_format("%sa,Odalys,Berg,1990-02-01\nb,Rui,Quintanilla,2001-11-30\n",
                                     read_text("in.csv")));
    doppel_ok("run", "in.csv", "--state", "state");
    write_text("hashes.txt", stored_hashes());
    ck_assert(*read_text("hashes.txt"));
    doppel_ok("train", "--state", "state", "--out", "out/model.json");
    ck_assert_int_eq(process_run(NULL, WORDS("grep", "-rqFf", "hashes.txt", "out")).status, 1);

    doppel_ok("forget", "--state", "state", "large0");
    ck_assert_str_eq(stored_hashes(), read_text("hashes.txt"));
    process_output(WORDS("sh", "-c", test_format("$0 forget --state state $(seq -f large%%g 1 %d)", ROWS - 1),
                         program_path()));
    ck_assert_int_eq(process_run(NULL, WORDS("grep", "-rqFf", "hashes.txt", "state")).status, 1);
    doppel_ok("match", "--state", "state", "first_name=Odalys");
}
