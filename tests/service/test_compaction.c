/* Compaction, against the same run without it. */
#include <signal.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "redis/decisions.h"
#include "redis/rows.h"
#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define CHANGING "--set", "on_repeated_id=update", "--set", "delete_when=op=delete"
#define EAGER "--set", "compact_after=0"
#define NEVER "--set", "compact_after=1000000"
#define PEOPLE 150
#define CHANGES 900

/* A few of the sample's rows come and go under a few ids. Sorted, they include each one's duplicates. */
static void write_changes(const char *path, uint64_t seed)
{
    const char *sample = source_path("datasets/sample.csv"), *header = read_text(sample), *rows[PEOPLE];
    char *sorted = process_output(WORDS("sh", "-c", "tail -n +2 $0 | sort", sample));
    for (size_t i = 0; i < PEOPLE; i++)
        rows[i] = strsep(&sorted, "\n");
    struct random random = {seed};
    struct buffer text = {0};
    buffer_format(&text, "id,op,old_%.*s\n", (int)strcspn(header, "\n"), header);
    for (int i = 0; i < CHANGES; i++) {
        uint32_t id = random_below(&random, PEOPLE), deletes = !random_below(&random, 5);
        buffer_format(&text, "%u,%s,%s\n", id, deletes ? "delete" : "put",
                      rows[random_below(&random, PEOPLE)]);
    }
    write_text(path, test_keep_text(&text));
}

static struct store *open_store(const char *url, const char *name)
{
    struct redis_address address;
    assert_ok(redis_address_parse(&address, url, &test_error));
    return store_open(&address, name, &test_error);
}

static uint64_t meta_number(const char *name, const char *field)
{
    return strtoull(redis_cli("HGET", test_format("%s:meta", name), field), NULL, 10);
}

static const char *frequencies_of(const char *name)
{
    return process_output(
        WORDS("sh", "-c", "redis-cli -s redis.sock HGETALL $0:frequencies | paste - - | sort", name));
}

static void expect_same_results(bool has_clusters)
{
    const char *const files[] = {"pairs.csv", "clusters.csv", "deduplicated.csv", "cpf.csv", "changes.csv"};
    for (size_t i = 0; i < (has_clusters ? COUNT_OF(files) : 1); i++)
        assert_same_lines(read_text(test_format("compact/%s", files[i])),
                          read_text(test_format("plain/%s", files[i])));
    ck_assert_uint_gt(count_lines(read_text("plain/pairs.csv")), 10);
    json_t *compact = json_load_file("compact/report.json", 0, NULL),
           *plain = json_load_file("plain/report.json", 0, NULL);
    ck_assert(json_equal(json_object_get(compact, "rows"), json_object_get(plain, "rows")));
    ck_assert(json_equal(json_object_get(json_object_get(compact, "run"), "records_added"),
                         json_object_get(json_object_get(plain, "run"), "records_added")));
    json_decref(compact);
    json_decref(plain);
}

#define RUN(path, url, name, ...)                                                                            \
    doppel_ok("run", path, CHANGING, "--ignore", "old_rec_id", "--redis", url, "--name", name, "--out",      \
              name, __VA_ARGS__)

/* The model is given, since learning draws its samples by record number. */
TEST_EACH(compaction_changes_no_result_and_no_event, 2)
{
    const char *url = own_redis_start(NULL).url, *flag = _i ? "--model" : "--topology",
               *value = _i ? "model.json" : "jaccard";
    write_changes("day1.csv", 1);
    write_changes("day2.csv", 2);
    if (_i) {
        RUN("day1.csv", url, "teacher", NEVER);
        doppel_ok("train", "--redis", url, "--out", "model.json");
    }
    for (int day = 1; day <= 2; day++) {
        const char *path = test_format("day%d.csv", day);
        assert_same_lines(RUN(path, url, "compact", "--events", flag, value, EAGER).out,
                          RUN(path, url, "plain", "--events", flag, value, NEVER).out);
        expect_same_results(_i);
        assert_same_lines(frequencies_of("compact"), frequencies_of("plain"));
    }
    ck_assert_uint_le(meta_number("compact", "records"), 4 * PEOPLE);
    ck_assert_uint_eq(meta_number("compact", "records") + meta_number("compact", "dropped"),
                      meta_number("plain", "records"));
    ck_assert_uint_gt(meta_number("plain", "records"), CHANGES);
    ck_assert_str_eq(redis_cli("KEYS", "*draft*"), "\n");
}

/* Redis tells the test of the first write to a draft, and the kill lands around that moment. */
TEST_EACH(a_kill_during_a_compaction_changes_no_result, 3)
{
    const char *url = own_redis_start(WORDS("--notify-keyspace-events", "Kl")).url;
    write_changes("changes.csv", 3);
    struct process listener = process_start(
        WORDS("redis-cli", "-s", "redis.sock", "SUBSCRIBE", "__keyspace@0__:compact:draft:records"));
    await_event(&listener, "1");
    struct process run =
        doppel_start("run", "-", CHANGING, "--ignore", "old_rec_id", "--redis", url, "--name", "compact",
                     "--out", "compact", "--topology", "jaccard", EAGER);
    process_write(&run, read_text("changes.csv"));
    pid_t victim = process_await_child(run.pid, _i ? "doppel: spout" : "doppel: pairs");
    await_event(&listener, "rpush");
    if (_i == 2) {
        process_kill_family(&run);
        expect_success(doppel_with_input(read_text("changes.csv"), "run", "-", CHANGING, "--ignore",
                                         "old_rec_id", "--redis", url, "--name", "compact", "--out",
                                         "compact", "--topology", "jaccard", EAGER));
    } else {
        kill(victim, SIGKILL);
        process_await_message(&run, "restarting");
        expect_success(process_finish(&run));
    }
    RUN("changes.csv", url, "plain", "--topology", "jaccard", NEVER);
    assert_same_lines(ids_of_pairs("compact/pairs.csv"), ids_of_pairs("plain/pairs.csv"));
    assert_same_lines(frequencies_of("compact"), frequencies_of("plain"));
    ck_assert_str_eq(redis_cli("KEYS", "*draft*"), "\n");
    process_kill_family(&listener);
}

/* The state never has as many numbers as the warm-up has records. */
TEST(the_warm_up_and_the_lessons_count_the_records_that_have_gone)
{
    const char *url = own_redis_start(NULL).url;
    write_changes("changes.csv", 1);
    RUN("changes.csv", url, "compact", "--set", "warm_up=400", EAGER);
    RUN("changes.csv", url, "plain", "--set", "warm_up=400", NEVER);
    ck_assert_uint_lt(meta_number("compact", "records"), 400);
    /* At 400 records, at 512, and at the end. */
    assert_contains(read_text("plain/report.json"), "\"models_learnt\": 3");
    assert_contains(read_text("compact/report.json"), "\"models_learnt\": 3");
    assert_same_lines(ids_of_pairs("compact/pairs.csv"), ids_of_pairs("plain/pairs.csv"));
}

/* Records 1 and 2 stay, and so many others come and go that a compaction is due. */
static void churn(struct process *process)
{
    process_write(process, "id,op,name\n7,put,rui\n8,put,eva\n9,put,ivo\n1,put,ana paz\n2,put,ana paz\n");
    await_event(process, "\"id_b\":\"2\"");
    process_write(process, "7,delete,\n8,delete,\n9,delete,\n");
}

static void await_compaction(void)
{
    while (!meta_number(live_name(), "dropped"))
        usleep(POLL_MICROSECONDS);
}

#define LIVE(url) "-", "--topology", "jaccard", CHANGING, EAGER, "--redis", url

TEST(a_live_topology_answers_and_reads_on_after_a_compaction)
{
    const char *port = free_port();
    struct process process = live_start(LIVE(own_redis_start(NULL).url), "--metrics", port);
    churn(&process);
    await_page(port, "/metrics", test_format("doppel_compactions_total{topology=\"%s\"} 1\n", live_name()));
    ck_assert_str_eq(redis_cli("LRANGE", test_format("%s:pairs", live_name()), "0", "-1"), "0,1,1\n");
    assert_contains(doppel_ok("match", "--name", live_name(), "name=ana paz").out, "{\"id\":\"2\"");
    doppel_ok("forget", "--name", live_name(), "1");
    process_write(&process, "3,put,ana paz\n");
    assert_lacks(expect_success(process_finish(&process)).err, "restart");
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "2,3\n");
}

/* Until a run has listed the forgotten clusters in changes.csv, a compaction spares their numbers. */
static void list_changes(const char *url, const char *header)
{
    expect_success(doppel_with_input(header, "run", "-", "--redis", url, NEVER));
}

TEST(decisions_and_an_audit_follow_their_records)
{
    const char *url = own_redis_start(NULL).url;
    expect_success(doppel_with_input("id,name\na,ivo\nb,eva\nc,leo\nd,rui luz\ne,ada\nf,ana paz\ng,bia\n",
                                     "run", "-", "--redis", url));
    expect_success(doppel_with_input("id_a,id_b,decision\nd,f,same\n", "decide", "-", "--redis", url));
    struct audit audit = {.records = 6};
    array_push(&audit.draws, {1, 5, true, 1, 1});
    json_t *json = audit_to_json(&audit);
    redis_cli("HSET", "dedup:audit", "json", test_keep(json_dumps(json, 0)));
    json_decref(json);
    audit_free(&audit);
    doppel_ok("forget", "--redis", url, "a", "b", "c", "e");
    list_changes(url, "id,name\n");
    expect_success(doppel_with_input("id,name\n", "run", "-", "--redis", url, EAGER));

    /* The audit spared b's number, so b, d, f and g have become 0 to 3. */
    ck_assert_str_eq(redis_cli("HKEYS", "dedup:decisions"), "1,2\n");
    struct store *store = open_store(url, "dedup");
    assert_ok(decisions_load_audit(store, &audit, &test_error));
    ck_assert_uint_eq(audit.records, 3);
    ck_assert_uint_eq(audit.draws.items[0].earlier, 0);
    ck_assert_uint_eq(audit.draws.items[0].later, 2);
    audit_free(&audit);
    store_close(store);
    expect_success(doppel_with_input("id,name\nd,rui sol\n", "run", "-", "--redis", url, "--set",
                                     "on_repeated_id=update"));
    assert_contains(read_text("out/clusters.csv"), "\nf,d,");
}

TEST(records_keep_their_times_of_arrival)
{
    const char *url = own_redis_start(NULL).url;
#define EXPIRING(rows, duration)                                                                             \
    expect_success(doppel_with_input(rows, "run", "-", "--redis", url, EAGER, "--expire", duration))
    EXPIRING("id,name\na,ivo\nb,eva\nc,leo\nd,rui\ne,ada\n", "1w");
    /* As if a, b, c and d had come two days ago, and e an hour ago. */
    redis_cli("DEL", "dedup:arrivals");
    redis_cli("HSET", "dedup:arrivals", test_format("%ld", time(NULL) - 2L * 86400), "4",
              test_format("%ld", time(NULL) - 3600), "5");
    doppel_ok("forget", "--redis", url, "a", "b", "c");
    list_changes(url, "id,name\n");
    EXPIRING("id,name\n", "1w");
    ck_assert_uint_eq(meta_number("dedup", "dropped"), 3);
    EXPIRING("id,name\n", "1d");
    ck_assert_uint_eq(count_lines(read_text("out/clusters.csv")), 2);
    assert_contains(read_text("out/clusters.csv"), "\ne,e,");
}

TEST(an_input_whose_records_have_all_gone_keeps_its_label)
{
    const char *url = own_redis_start(NULL).url;
    expect_success(doppel_with_input("name\nana\nrui\neva\n", "run", "-", "--redis", url));
    doppel_ok("forget", "--redis", url, "stdin:1", "stdin:2", "stdin:3");
    list_changes(url, "name\n");
    expect_success(doppel_with_input("name\nivo\n", "run", "-", "--redis", url, EAGER));
    ck_assert_uint_eq(meta_number("dedup", "dropped"), 2);
    assert_contains(read_text("out/clusters.csv"), "\nstdin#2:1,");
}

TEST(a_compaction_that_redis_refuses_leaves_the_run_going)
{
    struct process process = live_start(LIVE(own_redis_start(NULL).url));
    redis_cli("ACL", "SETUSER", "default", "-rename");
    churn(&process);
    process_await_message(&process, "cannot compact the state");
    process_write(&process, "3,put,ana paz\n");
    await_event(&process, "\"id_b\":\"3\"");
    ck_assert_str_eq(redis_cli("KEYS", "*draft*"), "\n");
    expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

TEST(drafts_that_a_kill_left_are_not_taken_up)
{
    const char *url = own_redis_start(NULL).url;
    redis_cli("RPUSH", test_format("%s:draft:records", live_name()), "0,put,ana paz");
    struct process process = live_start(LIVE(url));
    churn(&process);
    await_compaction();
    process_write(&process, "3,put,ana paz\n");
    expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

static int refuse_visit(void *context, const struct record *record, struct error *error)
{
    (void)context;
    return error_set(error, STATUS_FAILED, "visited %s", record->id);
}

TEST(a_reader_is_told_when_the_numbers_change_under_it)
{
    const char *url = own_redis_start(NULL).url;
    struct process process = live_start(LIVE(url));
    struct store *store = open_store(url, live_name());
    assert_ok(store_guard_numbers(store, &test_error));
    churn(&process);
    await_compaction();
    ck_assert(rows_each_record(store, &(struct schema){0}, 0, 1, refuse_visit, NULL, &test_error));
    assert_contains(test_error.message, "compacted the state while it was being read");
    ck_assert_int_eq(test_error.status, STATUS_RETRY); /* which the API answers with 503 */
    uint32_t dropped_number = 1000;
    ck_assert(rows_pick_records(store, &(struct schema){0}, &(u32_array){&dropped_number, 1, 1}, refuse_visit,
                                NULL, &test_error));
    ck_assert_int_eq(test_error.status, STATUS_RETRY);
    store_close(store);
    expect_success(process_finish(&process));
}
