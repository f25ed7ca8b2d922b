#include "tests/support/corpus.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

TEST(the_topology_runs_the_file_with_the_flags_given)
{
    write_text("in: #1.txt",
               "key~\"Full \"\"name\"\" #\"~when~odd\u2028\x1b\nk1~ana paz~monday~\nk2~ana paz~friday~\n");
    doppel_ok("init", "in: #1.txt", "--topology", "jaccard", "--separator", "~", "--id", "key", "--ignore",
              "when", "--out", "mine.yaml");
    const char *yaml = read_text("mine.yaml");
    assert_contains(yaml, "# \"when\"                        2         2  ignored\n");
    assert_lacks(yaml, "ana paz");
    doppel_ok("run", "--topology", "mine.yaml", "--threshold", "1");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "k1,k2\n");
}

TEST(every_shipped_topology_can_be_started_from)
{
    for (char *names = doppel_ok("check", "--list").out; *names;) {
        write_text(
            "mine.yaml",
            doppel_ok("init", source_path("datasets/sample.csv"), "--topology", strsep(&names, "\n")).out);
        assert_contains(read_text("mine.yaml"), "\n    id_column: \"rec_id\"");
        doppel_ok("check", "mine.yaml");
    }
}

TEST(columns_that_number_the_rows_or_never_change_are_pointed_out)
{
    struct buffer text = {0};
    buffer_append_text(&text, "ticket,country\n");
    for (int row = 0; row < 30; row++)
        buffer_format(&text, "%d,br\n", row);
    const char *yaml = expect_success(doppel_with_input(test_keep_text(&text), "init", "-")).out;
    assert_contains(yaml, "30        30  evidence; if it only numbers the rows");
    assert_contains(yaml, "30         1  evidence; it tells no rows apart");
}

TEST(no_file_is_overwritten)
{
    write_text("in.csv", "id,name\n");
    ck_assert_int_eq(doppel("init", "in.csv", "--out", "in.csv").status, 2);
    ck_assert_str_eq(read_text("in.csv"), "id,name\n");
}
