/* A lasting state from day to day: ages, changes.csv, remembered settings. */
#include "tests/support/process.h"
#include "tests/support/test.h"

#define HEADER "id,name,email,city,op\n"
#define NORA "Nora Quill,nq@mail.example,Austin,"
#define IVO "Ivo Brandt,ib@post.example,Denver,"
#define ADA "Ada Frost,af@post.example,Boston,"
#define LEO "Leo Marsh,lm@post.example,Tulsa,"
#define MONDAY "1," NORA "\n2," NORA "\n3," IVO "\n4," NORA "\n5," ADA "\n"
#define SETTINGS "--set", "on_repeated_id=update", "--set", "delete_when=op=delete"

#define feed(rows, ...)                                                                                      \
    expect_success(doppel_with_input(HEADER rows, "run", "-", "--state", "state", __VA_ARGS__))

static const char *body_of(const char *file)
{
    return strchr(read_text(test_format("out/%s", file)), '\n') + 1;
}

TEST(an_updated_record_still_names_its_cluster)
{
    static const char *const expected = "2,1,1\n3,3,1\n4,1,1\n5,5,1\n1,1,2\n";
    feed(MONDAY, SETTINGS);
    feed("1," NORA "active\n", SETTINGS);
    ck_assert_str_eq(body_of("clusters.csv"), expected);
    assert_contains(doppel_ok("match", "--state", "state", "name=Nora Quill", "email=nq@mail.example").out,
                    "\"cluster_id\":\"1\"");
    doppel_ok("rebuild", "--state", "state");
    ck_assert_str_eq(body_of("clusters.csv"), expected);

    feed("2," NORA "active\n", SETTINGS);
    feed("1,,,,delete\n", SETTINGS);
    ck_assert_str_eq(body_of("clusters.csv"), "3,3,1\n4,2,1\n5,5,1\n2,2,3\n");
    feed("1," NORA "back\n", SETTINGS);
    assert_contains(body_of("clusters.csv"), "\n1,2,5\n");
}
