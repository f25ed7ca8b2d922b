/* --stable-ids, from the command line and through the API. */
#include "tests/server/api.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define HEADER "id,name,email,city,op\n"
#define NORA "Nora Quill,nq@mail.example,Austin,"
#define IVO "Ivo Brandt,ib@post.example,Denver,"
#define ADA "Ada Frost,af@post.example,Boston,"
#define LEO "Leo Marsh,lm@post.example,Tulsa,"
#define GONE ",,,delete"
#define SETTINGS "--set", "on_repeated_id=update", "--set", "delete_when=op=delete"

#define feed(rows, ...)                                                                                      \
    expect_success(doppel_with_input(HEADER rows, "run", "-", "--state", "state", __VA_ARGS__))

static const char *body_of(const char *file)
{
    return strchr(read_text(test_format("out/%s", file)), '\n') + 1;
}

/* "1:ent_1 2:ent_1 ", in order of the records' ids. */
static const char *clusters(void)
{
    return process_output(
        WORDS("sh", "-c", "tail -n +2 out/clusters.csv | cut -d, -f1,2 | sort | tr ',\\n' ': '"));
}

/* The warm-up gives each record an id, and the first model merges 2 and 4 into 1. */
#define MONDAY "1," NORA "\n2," NORA "\n3," IVO "\n4," NORA "\n5," ADA "\n"

TEST(an_id_outlives_deletions_updates_compactions_and_rebuilds)
{
    feed(MONDAY, SETTINGS, "--stable-ids", "--set", "provenance=true");
    ck_assert_str_eq(clusters(), "1:ent_1 2:ent_1 3:ent_3 4:ent_1 5:ent_5 ");
    ck_assert_str_eq(body_of("changes.csv"), "ent_1,new,\nent_3,new,\nent_5,new,\n");
    assert_contains(body_of("deduplicated.csv"), "\nent_1,Nora Quill,");
    assert_contains(body_of("deduplicated.csv"), "\nent_5,Ada Frost,");
    assert_contains(body_of("records.csv"), "\nent_1,3,2," NORA "\n");
    assert_contains(body_of("provenance.csv"), "\nent_1,1,1,1");
    assert_contains(read_text("out/report.html"), "ent_1");

    const char *events = feed("1," GONE "\n5," GONE "\n3," IVO "moved\n6," ADA "\n", "--events").out;
    ck_assert_str_eq(clusters(), "2:ent_1 3:ent_3 4:ent_1 6:ent_6 ");
    ck_assert_str_eq(body_of("changes.csv"), "ent_1,changed,\nent_3,changed,\nent_6,new,\nent_5,removed,\n");
    assert_contains(events, "{\"event\":\"record\",\"id\":\"3\",\"cluster_id\":\"ent_3\"}\n");
    assert_lacks(events, "split");

    feed("2," GONE "\n6," GONE "\n", "--set", "compact_after=0", "--set", "provenance=false");
    events = doppel_ok("rebuild", "--state", "state", "--threshold", "0.6", "--set", "events=true").out;
    ck_assert_str_eq(events, "{\"event\":\"rebuild\"}\n"
                             "{\"event\":\"record\",\"id\":\"4\",\"cluster_id\":\"ent_1\"}\n"
                             "{\"event\":\"record\",\"id\":\"3\",\"cluster_id\":\"ent_3\"}\n");
    feed("7," LEO "\n", SETTINGS);
    ck_assert_str_eq(clusters(), "3:ent_3 4:ent_1 7:ent_7 ");
    ck_assert_str_eq(body_of("changes.csv"), "ent_7,new,\n");
    assert_contains(doppel_ok("match", "--state", "state", "name=Nora Quill", "email=nq@mail.example").out,
                    "\"cluster_id\":\"ent_1\"");

    struct outcome off = doppel("rebuild", "--state", "state", "--topology", "dedup");
    ck_assert_int_eq(off.status, 2);
    assert_contains(off.err, "the state has stable ids");
}

TEST(a_state_that_turns_them_on_tells_which_id_has_replaced_which)
{
    feed(MONDAY, SETTINGS);
    doppel_ok("forget", "5", "--state", "state");
    const char *events = feed("2," GONE "\n6," LEO "\n", "--stable-ids", "--events").out;
    assert_lacks(events, "\"move\",\"id\":\"2\"");
    assert_contains(events, "{\"event\":\"move\",\"id\":\"4\",\"cluster_id\":\"ent_1\"}\n");
    ck_assert_str_eq(body_of("changes.csv"),
                     "ent_1,new,\nent_3,new,\nent_6,new,\n1,removed,ent_1\n3,removed,ent_3\n5,removed,\n");
    ck_assert_str_eq(feed("", "--events").out, "");
    ck_assert_str_eq(body_of("changes.csv"), "");
}

/* The commands leave what a kill does just after a rebuild has begun. */
TEST(a_run_that_completes_a_rebuild_settles_the_ids_before_its_own_rows)
{
    const char *url = own_redis_start(NULL).url;
    expect_success(doppel_with_input(HEADER MONDAY, "run", "-", "--redis", url, SETTINGS, "--stable-ids"));
    redis_cli("DEL", "dedup:clusters", "dedup:pairs", "dedup:model", "dedup:candidates", "dedup:frequencies");
    redis_cli("HSET", "dedup:meta", "pending_ids", "2");
    assert_contains(doppel("report", "--redis", url).err, "part-way through a rebuild");
    redis_cli("HSET", "dedup:meta", "unbuilt", "5");
    expect_success(doppel_with_input(HEADER "1," GONE "\n6," IVO "\n", "run", "-", "--redis", url));
    ck_assert_str_eq(clusters(), "2:ent_1 3:ent_3 4:ent_1 5:ent_5 6:ent_3 ");
    ck_assert_str_eq(body_of("changes.csv"), "ent_1,changed,\nent_3,changed,\n");
}

TEST(a_state_of_format_1_can_turn_them_on)
{
    const char *url = own_redis_start(NULL).url;
    expect_success(process_run(read_text(source_path("tests/runtime/state-1.redis")),
                               WORDS("redis-cli", "-s", "redis.sock")));
    doppel_ok("rebuild", "--redis", url, "--stable-ids");
    ck_assert_str_eq(clusters(), "1:ent_1 2:ent_2 3:ent_1 4:ent_4 ");
}

TEST(ids_depend_neither_on_the_batches_nor_on_a_rebuild)
{
    const char *sample = source_path("datasets/sample.csv");
    doppel_ok("run", sample, "--stable-ids", "--set", "batch_size=37");
    const char *expected = clusters();
    doppel_ok("run", sample, "--stable-ids", "--state", "state");
    assert_same_lines(clusters(), expected);
    doppel_ok("rebuild", "--state", "state");
    assert_same_lines(clusters(), expected);
    ck_assert_str_eq(body_of("changes.csv"), "");
}

/* 6 joins Ada before her only other record goes. Then 2 leaves Nora, between two newcomers. */
TEST_EVERY_CASE(ids_follow_the_order_of_updates_and_deletions_at_any_batch_size, 2)
{
    feed(MONDAY, SETTINGS, "--stable-ids");
    feed("6," ADA "\n5," GONE "\n7," LEO
         "\n2,Uma Reyes,ur@web.example,Reno,\n8,Cy Young,cy@uni.example,Erie,\n"
         "3," GONE "\n9," IVO "\n",
         "--set", _i ? "batch_size=1" : "batch_size=100");
    ck_assert_str_eq(clusters(), "1:ent_1 2:ent_7 4:ent_1 6:ent_5 7:ent_6 8:ent_8 9:ent_9 ");
}

TEST(merged_records_without_an_id_column_get_one)
{
    expect_success(
        doppel_with_input("name,email\nIvo Brandt,ib@post.example\n\"Quill, Nora\",nq@mail.example\n", "run",
                          "-", "--stable-ids"));
    ck_assert_str_eq(
        read_text("out/deduplicated.csv"),
        "id,name,email\nent_1,Ivo Brandt,ib@post.example\nent_2,\"Quill, Nora\",nq@mail.example\n");
}

TEST(the_api_follows_a_merged_id_to_its_successor)
{
    write_text("in.csv", HEADER MONDAY "ent_1," LEO "\n");
    struct api api = api_start("in.csv", "--state", "state", "--stable-ids", "--set", "compact_after=0");
    api_settle(&api);
    ck_assert_str_eq(pick(api_get(&api, "/api/clusters"), "clusters.*.cluster_id"), "ent_1");
    ck_assert_str_eq(pick(api_get(&api, "/api/records?id=4"), "cluster_id"), "ent_1");
    ck_assert_str_eq(pick(api_get(&api, "/api/search?q=frost"), "records.*.cluster_id"), "ent_5");
    ck_assert_str_eq(pick(api_get(&api, "/api/cluster?cluster_id=ent_1"), "records.*.id"), "1 2 4");
    ck_assert_str_eq(pick(api_get(&api, "/api/cluster?id=ent_1"), "cluster_id"), "ent_6"); /* the record's */

    api_post(&api, "/api/decisions", "{'decisions':[{'id_a':'3','id_b':'5','decision':'same'}]}");
    api_post(&api, "/api/decisions", "{'decisions':[{'id_a':'3','id_b':'4','decision':'same'}]}");
    ck_assert_str_eq(pick(api_get(&api, "/api/cluster?id=ent_5"), "cluster_id"), "ent_1");
    api_expect(&api, 404, "GET", "/api/cluster?cluster_id=ent_7", NULL);
    api_post(&api, "/api/records/delete", "{'ids':['1','2','3','4','ent_1']}");
    /* The compaction that is now due comes before this change. */
    ck_assert_str_eq(
        pick(api_post(&api, "/api/records", "{'records':[{'id':'8','values':{'name':'Uma Reyes'}}]}"),
             "records.0.cluster_id"),
        "ent_7");
    ck_assert_str_eq(pick(api_get(&api, "/api/cluster?cluster_id=ent_3"), "records.*.id"), "5");
    assert_contains(pick(api_expect(&api, 404, "GET", "/api/cluster?cluster_id=ent_6", NULL), "error"),
                    "have been deleted");
    live_stop(&api.process);
}
