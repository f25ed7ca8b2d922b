/* doppel check, and so the YAML loader. */
#include <stdlib.h>

#include "tests/support/process.h"
#include "tests/support/test.h"

static const char *const sound = "name: t\n"                            /* 1 */
                                 "config:\n"                            /* 2 */
                                 "  threshold: 0.5\n"                   /* 3 */
                                 "spouts:\n"                            /* 4 */
                                 "  - {id: spout, type: file}\n"        /* 5 */
                                 "bolts:\n"                             /* 6 */
                                 "  - {id: blocking, type: blocking}\n" /* 7 */
                                 "  - {id: pairs, type: pairs}\n"       /* 8 */
                                 "  - {id: length, type: length}\n"     /* 9 */
                                 "  - {id: suffix, type: suffix}\n"     /* 10 */
                                 "streams:\n"                           /* 11 */
                                 "  - {from: spout, to: blocking}\n"    /* 12 */
                                 "  - {from: blocking, to: pairs}\n"    /* 13 */
                                 "  - {from: pairs, to: length}\n"      /* 14 */
                                 "  - {from: length, to: suffix}\n";    /* 15 */

static struct outcome check_with(const char *old, const char *new)
{
    const char *at = *old ? strstr(sound, old) : NULL;
    write_text("t.yaml", at ? test_format("%.*s%s%s", (int)(at - sound), sound, new, at + strlen(old)) : new);
    return doppel("check", "t.yaml");
}

#define BOMB_LEVEL(name, inner)                                                                              \
    "  " name ": &" name " [*" inner ", *" inner ", *" inner ", *" inner ", *" inner ", *" inner ", *" inner \
    ", *" inner "]\n"

static const struct {
    const char *old, *new, *place_and_cause, *way_out;
} faults[] = {
    {"threshold", "treshold", "3: config has no key \"treshold\"", "did you mean \"threshold\"?"},
    {"streams:", "stream:", "11: a topology has no key \"stream\"", "did you mean \"streams\"?"},
    {"type: pairs", "type: pairs, signatur: no", "8: bolt \"pairs\" has no key \"signatur\"",
     "did you mean \"signature\"?"},
    {"0.5\n", "0.5\n  threshold: 0.6\n", "4: key \"threshold\" is repeated from line 3", "keep one"},
    {"0.5", "1.5", "3: threshold: \"1.5\" is out of range", "at most 1"},
    {"0.5", "[0.5]", "3: threshold cannot be a list", "a single value"},
    {"threshold: 0.5", "batch_size: 0", "3: batch_size: \"0\" is out of range", "from 1 to"},
    {"type: pairs", "type: pairs, signature: maybe", "8: signature: \"maybe\" is neither true nor false",
     "write"},
    {"type: length", "type: lenght", "9: there is no bolt of type \"lenght\"", "did you mean \"length\"?"},
    {"id: length, ", "", "9: \"id\" needs a single value", "write id:"},
    {"id: length", "id: pairs", "9: id \"pairs\" is taken on line 8", "its own"},
    {"name: t", "name: a b", "1: name: \"a b\" cannot be a name", "letters"},
    {"to: suffix", "to: sufix", "15: stream goes to \"sufix\", which is not a bolt",
     "did you mean \"suffix\"?"},
    {"to: suffix}\n", "to: suffix}\n  - {from: suffix, to: length}\n",
     "16: the stream from \"suffix\" to \"length\" closes a cycle", "remove it"},
    {"from: length", "from: suffix", "15: the stream from \"suffix\" to \"suffix\" closes a cycle",
     "remove it"},
    {"to: suffix}\n", "to: suffix}\n  - {from: pairs, to: suffix}\n",
     "16: \"suffix\" has a stream already, on line 15", "remove either"},
    {"  - {from: length, to: suffix}\n", "", "10: no stream goes to bolt \"suffix\"", "add one from pairs"},
    {"from: pairs, to: length", "from: blocking, to: length",
     "14: \"blocking\" emits block members, but \"length\" takes candidate pairs", "feed it from pairs"},
    {"from: length", "from: pairs", "10: both \"length\" and \"suffix\" end in pairs", "one after the other"},
    {"type: pairs", "type: pairs, parallelism: 2", "8: parallelism: \"pairs\" is stateful", "on a filter"},
    {"type: length", "type: length, parallelism: 99", "9: parallelism: \"99\" is out of range",
     "from 1 to 16"},
    {"to: length", "to: length, grouping: shufle", "14: grouping: \"shufle\" is not a choice",
     "did you mean \"shuffle\"?"},
    {"to: length", "to: length, grouping: {type: FIELDS, args: [latter]}",
     "14: a pair has no field \"latter\"", "did you mean \"later\"?"},
    {"file}\n", "file}\n  - {id: other, type: file}\n", "6: a topology has one spout", "inputs"},
    {"0.5", "&loop [*loop]", "3: alias *loop is inside its own anchor", "write the value out"},
    {"0.5", "*nowhere", "3: alias *nowhere has no anchor", "add &nowhere"},
    {"id: length, ", "id: length, <<: words, ", "9: << merges only mappings", "<<: *NAME"},
    {"id: length, ", "id: length, \"<<\": {}, ", "9: bolt \"length\" has no key \"<<\"", "choose from"},
    {"0.5", "[[[[[[[[[[1]]]]]]]]]]", "3: this is nested more than 8 deep", "indentation"},
    {"  threshold: 0.5\n",
     "  a: &a x\n" BOMB_LEVEL("b", "a") BOMB_LEVEL("c", "b") BOMB_LEVEL("d", "c") BOMB_LEVEL("e", "d")
         BOMB_LEVEL("f", "e"),
     "8: with its aliases expanded the file has over 20000 items", "write out"},
    {"0.5", "${DOPPEL_TEST_UNSET}", "3: the environment variable DOPPEL_TEST_UNSET is not set", "set it"},
    {"  threshold", "\tthreshold", "3: not YAML", "spaces, not tabs"},
    {"0.5", "\xff", "3: not YAML", "UTF-8"},
    {"to: suffix}\n", "to: suffix}\n---\nname: u\n", "17: a second document", "one topology"},
    {"", "# nothing\n", "1: the file is empty", "topology.yaml"},
    {"", "just words\n", "1: a topology must be a mapping", "KEY: VALUE"},
    {"",
     "name: t\nspouts: [{id: s, type: file}]\nbolts: [{id: b, type: blocking}]\nstreams: [{from: s, to: "
     "b}]\n",
     "3: \"b\" emits block members, but no stream takes them", "add the bolt"},
};

TEST_EACH(a_fault_gets_its_line_its_cause_and_a_way_out, COUNT_OF(faults))
{
    struct outcome outcome = check_with(faults[_i].old, faults[_i].new);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, test_format("doppel: t.yaml:%s", faults[_i].place_and_cause));
    assert_contains(outcome.err, faults[_i].way_out);
}

TEST(a_sound_topology_is_printed_in_the_order_of_its_streams)
{
    struct outcome outcome =
        expect_success(check_with("  - {id: length, type: length}\n  - {id: suffix, type: suffix}\n",
                                  "  - {id: suffix, type: suffix, parallelism: &two 2}\n  - {id: length, "
                                  "type: length, parallelism: *two}\n"));
    assert_contains(outcome.out, "    pairs -> length: candidate pairs, shuffle over 2 processes\n"
                                 "    length -> suffix: candidate pairs, shuffle over 2 processes\n"
                                 "    suffix -> Redis: pairs\n");
}

TEST(a_merge_key_adds_the_keys_that_a_mapping_lacks_from_the_first_that_has_them)
{
    struct outcome outcome =
        expect_success(check_with("  - {id: length, type: length}\n  - {id: suffix, type: suffix}\n",
                                  "  - &filter {<<: {parallelism: 3}, id: length, type: length}\n"
                                  "  - {id: suffix, <<: [*filter, {parallelism: 5}], type: suffix}\n"));
    assert_contains(outcome.out, "    pairs -> length: candidate pairs, shuffle over 3 processes\n"
                                 "    length -> suffix: candidate pairs, shuffle over 3 processes\n"
                                 "    suffix -> Redis: pairs\n");
}

TEST(a_secret_comes_from_the_environment_and_is_not_shown)
{
    setenv("DOPPEL_TEST_SECRET", "hunter2", 1);
    setenv("DOPPEL_TEST_THRESHOLD", "0.75", 1);
    struct outcome outcome = expect_success(check_with(
        "0.5", "${DOPPEL_TEST_THRESHOLD}\n  redis: redis://:${DOPPEL_TEST_SECRET}@localhost\n  out: $${x}"));
    assert_contains(outcome.out, "threshold: 0.75\n");
    assert_contains(outcome.out, "out: ${x}\n");
    assert_lacks(outcome.out, "hunter2");
}

TEST(every_shipped_topology_is_sound_and_can_be_copied)
{
    char *names = doppel_ok("check", "--list").out;
    assert_contains(names, "jaccard\n");
    for (const char *name; (name = strsep(&names, "\n")) && *name;) {
        write_text("copy.yaml", doppel_ok("check", name, "--yaml").out);
        ck_assert_str_eq(doppel_ok("check", "copy.yaml").out, doppel_ok("check", name).out);
    }
}

TEST(a_misspelt_override_is_refused_with_a_suggestion)
{
    struct outcome outcome = doppel("check", "jaccard", "--set", "prefix.paralelism=2");
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, "did you mean \"prefix.parallelism\"?");
    assert_contains(doppel("check", "jacard").err, "did you mean \"jaccard\"?");
}
