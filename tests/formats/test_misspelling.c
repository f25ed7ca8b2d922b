/* Names in --columns that JSON Lines lack. */
#include "formats/misspelling.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

static const struct {
    const char *typed, *key;
    bool is_misspelt;
} names[] = {
    {"nmae", "name", true},
    {"emal", "email", true},
    {"citty", "city", true},
    {"surnane", "surname", true},
    {"first_name", "FirstName", true},
    {"address2", "address1", false},
    {"phone2", "phone", false},
    {"mname", "fname", false},
    {"state", "status", false},
    {"dod", "dob", false},
    {"-", "+", false},
};

TEST_EACH(a_slip_is_told_from_another_key, COUNT_OF(names))
{
    char *keys[] = {"id", (char *)names[_i].key};
    ck_assert_int_eq(misspelling_check(names[_i].typed, &(struct text_list){keys, 2, 0}, &test_error),
                     -names[_i].is_misspelt);
}

TEST(a_misspelt_name_stops_the_run_and_any_other_that_is_absent_gets_a_warning)
{
    write_text("a.jsonl", "{\"id\":1,\"name\":\"Ana\"}\n{\"id\":2,\"name\":\"Bia\",\"city\":null}\n");
    struct outcome outcome = doppel("run", "a.jsonl", "--columns", "id,nmae");
    assert_contains(outcome.err,
                    "a.jsonl: there is no key \"nmae\", which --columns names; did you mean \"name\"?");
    ck_assert_int_eq(outcome.status, 2);
    const char *log = doppel_ok("run", "a.jsonl", "--columns", "id,name,city,born").err;
    assert_contains(log, "--columns names \"born\", and no row has that key");
    assert_lacks(log, "names \"city\"");
}
