/* Snapshots, against the same runs without them. */
#include <jansson.h>
#include <unistd.h>

#include "tests/matching/people.h"

#define QUICK "--state", "quick", "--out", "quick-out"
#define KEEPING QUICK, "--set", "snapshot_from=1"
#define NOT_KEEPING "--state", "plain", "--out", "plain-out", "--set", "snapshot_from=0"

static void cut_people(void)
{
    people_generate("in.csv", 600);
    people_rewrite("in.csv", "NR <= 400", "first.csv");
    people_rewrite("in.csv", "NR == 1 || NR > 400 && NR <= 410", "few.csv");
    people_rewrite("in.csv", "NR == 1 || NR > 410", "rest.csv");
}

static size_t count_snapshots(void)
{
    return count_lines(process_output(WORDS("find", "quick", "-name", "*.snapshot*")));
}

/* Most of it is the replay, if there are few new records. */
static json_int_t bytes_from_blocking(const char *folder)
{
    json_t *report = json_load_file(test_format("%s/report.json", folder), 0, NULL);
    json_t *node = json_array_get(json_object_get(json_object_get(report, "run"), "nodes"), 1);
    json_int_t bytes = json_integer_value(json_object_get(node, "bytes_out"));
    json_decref(report);
    return bytes;
}

static void assert_same_pairs(void)
{
    ck_assert_uint_gt(count_lines(read_text("plain-out/pairs.csv")), 20);
    assert_same_lines(read_text("quick-out/pairs.csv"), read_text("plain-out/pairs.csv"));
}

static const char *const settings[][4] = {
    {"--topology", "jaccard", "--set", "class_records=50"},
    {"--set", "warm_up=128", "--shards", "1"},
    {"--set", "warm_up=128", "--shards", "2"},
};

#define RUN(path, ...)                                                                                       \
    doppel_ok("run", path, settings[_i][0], settings[_i][1], settings[_i][2], settings[_i][3], __VA_ARGS__)

TEST_EACH(snapshots_spare_the_replay_and_change_no_result, COUNT_OF(settings))
{
    cut_people();
    const char *const paths[] = {"first.csv", "few.csv", "rest.csv"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        RUN(paths[i], KEEPING);
        RUN(paths[i], NOT_KEEPING);
        assert_same_pairs();
        if (i == 1)
            ck_assert_int_lt(4 * bytes_from_blocking("quick-out"), bytes_from_blocking("plain-out"));
    }
}

/* The middle run saves none, as if it had been killed, and learns models that read the columns otherwise. */
TEST(an_old_snapshot_is_brought_up_to_date)
{
    cut_people();
    people_rewrite("first.csv", "NR <= 12", "tiny.csv");
    doppel_ok("run", "tiny.csv", KEEPING, "--shards", "2", "--set", "warm_up=8");
    doppel_ok("run", "first.csv", QUICK, "--set", "snapshot_from=0");
    ck_assert_uint_eq(count_snapshots(), 7);
    process_output(WORDS("sh", "-c", "cp -a quick plain && rm plain/*.snapshot"));
    doppel_ok("run", "rest.csv", KEEPING);
    doppel_ok("run", "rest.csv", NOT_KEEPING);
    assert_same_pairs();
}

static const char *const harms[] = {
    "rm quick/*@2.snapshot",
    "truncate -s 3000 quick/*.snapshot",
    "for f in quick/*.snapshot; do printf '\\377\\377\\377' | dd of=$f bs=1 seek=9 conv=notrunc; done",
    "f=$(echo quick/*@6.snapshot); printf xyz | dd of=$f bs=1 seek=2000 conv=notrunc",
    "\"$0\" run rest.csv --state other --set snapshot_from=1 && cp other/*.snapshot quick",
};

TEST_EACH(a_missing_damaged_or_foreign_snapshot_is_ignored, COUNT_OF(harms))
{
    cut_people();
    doppel_ok("run", "first.csv", KEEPING);
    process_output(WORDS("sh", "-c", "cp -a quick plain && rm plain/*.snapshot"));
    process_output(WORDS("sh", "-c", harms[_i], program_path()));
    doppel_ok("run", "few.csv", KEEPING);
    doppel_ok("run", "few.csv", NOT_KEEPING);
    assert_same_pairs();
}

TEST(no_snapshot_keeps_what_has_been_forgotten_or_replaced)
{
    const char *const *search = WORDS("grep", "-rlia", "quixabeira\\|zaratustra", "quick");
    write_text("in.csv", "id,name\n1,Ana Quixabeira\n2,Rui Zaratustra\n3,Teo Gomes\n");
    doppel_ok("run", "in.csv", KEEPING);
    assert_contains(process_output(search), ".snapshot");
    doppel_ok("forget", "1", "--state", "quick");
    ck_assert_uint_eq(count_snapshots(), 0);

    write_text("more.csv", "id,name\n4,Ivo Braga\n");
    doppel_ok("run", "more.csv", KEEPING);
    ck_assert_uint_eq(count_snapshots(), 4);
    write_text("update.csv", "id,name\n2,Rui Luz\n");
    doppel_ok("run", "update.csv", KEEPING, "--set", "on_repeated_id=update");
    ck_assert_uint_eq(count_snapshots(), 0);

    doppel_ok("run", "more.csv", KEEPING);
    ck_assert_uint_eq(count_snapshots(), 4);
    ck_assert_str_eq(process_run(NULL, search).out, "");
    assert_contains(doppel_ok("match", "--state", "quick", "name=Rui Luz").out, "\"2\"");
}

/* Ana's CPF is in a snapshot, and comes again in the records after it. */
TEST(a_look_up_and_the_events_know_the_records_that_only_a_snapshot_brings)
{
    write_text("first.csv", "id,name,city,cpf\na1,Ana Quixabeira,Natal,529.982.247-25\nr1,Rui Luz,Recife,\n");
    write_text("more.csv", "id,name,city,cpf\na2,Ana Quixabeira,Natal,529.982.247-25\n");
    doppel_ok("run", "first.csv", KEEPING);
    const char *events = doppel_ok("run", "more.csv", QUICK, "--set", "snapshot_from=0", "--events").out;
    assert_contains(events, "{\"event\":\"record\",\"id\":\"a2\",\"cluster_id\":\"a1\"}");
    const char *found = doppel_ok("match", "--state", "quick", "name=Ana Quixabeira", "city=Natal").out;
    assert_contains(found, "\"a1\"");
    assert_contains(found, "\"a2\"");
    ck_assert_uint_eq(count_snapshots(), 4);
}

TEST(values_that_forbid_a_match_come_back_from_a_snapshot)
{
    write_text("first.csv", "id,name,city,unit\na1,Ana Quixabeira,Natal,north\n");
    write_text("more.csv",
               "id,name,city,unit\na2,Ana Quixabeira,Natal,south\na3,Ana Quixabeira,Natal,north\n");
    doppel_ok("run", "first.csv", KEEPING, "--ignore", "unit", "--set", "apart_if_different=unit");
    const char *const asked[] = {"name=Ana Quixabeira", "city=Natal"};
    assert_contains(doppel_ok("match", "--state", "quick", asked[0], asked[1], "unit=north").out, "\"a1\"");
    ck_assert_str_eq(doppel_ok("match", "--state", "quick", asked[0], asked[1], "unit=south").out, "");
    doppel_ok("run", "more.csv", KEEPING);
    assert_contains(read_text("quick-out/clusters.csv"), "a2,a2,2\na3,a1,2\n");
}

TEST(a_rebuild_does_not_use_the_snapshots_of_the_old_settings)
{
    cut_people();
    doppel_ok("run", "first.csv", "--topology", "jaccard", KEEPING);
    doppel_ok("rebuild", "--state", "quick", "--threshold", "0.3");
    doppel_ok("run", "rest.csv", KEEPING);
    doppel_ok("run", "first.csv", "--topology", "jaccard", "--threshold", "0.3", NOT_KEEPING);
    doppel_ok("run", "rest.csv", NOT_KEEPING);
    assert_same_pairs();
}
