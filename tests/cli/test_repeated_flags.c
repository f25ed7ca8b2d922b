/* A flag that comes twice, on one command line or from one command on a state to the next. */
#include "tests/support/process.h"
#include "tests/support/test.h"

#define PEOPLE "id,name,email,city\n1,Nora Quill,nq@mail.example,Austin\n2,Ivo Brandt,ib@post.example,Reno\n"

TEST(the_uses_of_a_list_or_a_map_add_up_under_any_of_its_names)
{
    const char *shown = doppel_ok("check", "--set", "ignore=a", "--set", "spout.ignore=b,c", "--set",
                                  "roles=a=email", "--set", "score.roles=b=phone")
                            .out;
    assert_contains(shown, "ignore: a,b,c\n");
    assert_contains(shown, "roles: a=email,b=phone\n");
    write_text("a.csv", PEOPLE);
    shown = doppel_ok("profile", "a.csv", "--ignore", "email", "--ignore", "city").out;
    assert_lacks(shown, "@mail.example");
    assert_lacks(shown, "Austin");
}

TEST(double_quotes_protect_a_comma_or_an_equals_sign_and_are_otherwise_text)
{
    write_text("a.csv", "id,\"Name (\"\"last\"\", first)\",\"City, State\",1=yes,\"\"\"note\"\"\"\n"
                        "1,\"Quill, Nora\",\"Austin, TX\",1,late\n");
    doppel_ok("run", "a.csv", "--state", "state", "--ignore", "\"note\", \"City, State\" ", "--role",
              "\"Name (\"\"last\"\", first)\"=full_name,\"1=yes\"=none");
    const char *shown = doppel_ok("check", "--state", "state").out;
    assert_contains(shown, "ignore: \"note\",\"City, State\"\n");
    assert_contains(shown, "roles: \"Name (\"\"last\"\", first)\"=full_name,\"1=yes\"=none\n");
    assert_contains(doppel("run", "a.csv", "--role", "City, State=city").err, "in double quotes");
}

static const char *const contradictions[][4] = {
    {"run", "--threshold=0.5", "--threshold=0.9", "score.threshold: it takes one value"},
    {"run", "--id=id", "--set=id_column=name", "spout.id_column: it takes one value"},
    {"run", "--name=a", "--name=b", "name: it takes one value"},
    {"run", "--topology=dedup", "--topology=jaccard", "--topology: it takes one value"},
    {"run", "--role=city=none", "--role=city=text", "\"city\" was given several values"},
    {"forget", "--state=a", "--state=b", "--state: it takes one value"},
};

TEST_EACH(any_other_flag_is_refused_a_second_value, COUNT_OF(contradictions))
{
    write_text("a.csv", PEOPLE);
    const char *const *words = contradictions[_i];
    struct outcome outcome = doppel(words[0], "a.csv", words[1], words[2]);
    ck_assert_int_eq(outcome.status, 2);
    assert_contains(outcome.err, words[3]);
}

static const char *remembered(const char *setting)
{
    const char *script = "import json, sys\n"
                         "topology = json.load(open('out/report.json'))['topology']\n"
                         "for node in topology['spouts'] + topology['bolts']:\n"
                         "    print(node.get(sys.argv[1], ''), end='')";
    return process_output(WORDS("python3", "-c", script, setting));
}

TEST(a_rebuild_keeps_the_roles_that_it_does_not_name)
{
    write_text("a.csv", PEOPLE);
    doppel_ok("run", "a.csv", "--state", "state", "--role", "city=none", "--role", "email=text");
    doppel_ok("rebuild", "--state", "state", "--role", "name=text,email=code");
    ck_assert_str_eq(remembered("roles"), "{'city': 'none', 'email': 'code', 'name': 'text'}");
    doppel_ok("run", "a.csv", "--state", "state", "--role", "email=code");
    doppel_ok("rebuild", "--state", "state", "--role", "email=");
    ck_assert_str_eq(remembered("roles"), "{'city': 'none', 'name': 'text'}");
    doppel_ok("rebuild", "--state", "state", "--role", "");
    ck_assert_str_eq(remembered("roles"), "{}");
}

TEST(a_state_remembers_the_map_of_every_input_that_it_has_had)
{
    expect_success(
        doppel_with_input("id,name,code\n1,ana,x1\n", "run", "-", "--state", "state", "--topology=jaccard"));
    expect_success(
        doppel_with_input("id,name,a\n2,rui,x2\n", "run", "-", "--state", "state", "--map=code=a"));
    expect_success(
        doppel_with_input("id,name,b\n3,eva,x3\n", "run", "-", "--state", "state", "--map=code=b"));
    expect_success(doppel_with_input("id,name,a\n4,eva,x3\n", "run", "-", "--state", "state"));
    expect_success(doppel_with_input("id,name,b\n5,rui,x2\n", "run", "-", "--state", "state"));
    ck_assert_str_eq(remembered("map"), "{'code': ['b', 'a']}");
    ck_assert_str_eq(read_text("out/pairs.csv"), "id_a,id_b,score,run\n3,4,1,4\n2,5,1,5\n");
}

/* In the second case the first run's only row is rejected, which speaks against its settings. */
TEST_EACH(the_settings_of_a_first_day_without_rows_are_remembered, 2)
{
    expect_success(doppel_with_input(_i ? "id,name,a\n,ana,x\n" : "id,name,a\n", "run", "-", "--state",
                                     "state", "--map=code=a"));
    expect_success(doppel_with_input("id,name,a\n1,ana,x\n", "run", "-", "--state", "state"));
    ck_assert_str_eq(remembered("map"), _i ? "{}" : "{'code': 'a'}");
}
