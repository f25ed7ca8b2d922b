/* Updates, deletions, forget, match and rebuild. */
#include <signal.h>

#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define JACCARD "--topology", "jaccard"
#define CHANGING "--set", "on_repeated_id=update", "--set", "delete_when=op=delete"

static const char *sorted_lines(const char *command, const char *argument)
{
    return process_output(WORDS("sh", "-c", test_format("%s | sort", command), argument));
}

static const char *sorted_pairs(const char *folder)
{
    return sorted_lines("cut -d, -f1-3 $0/pairs.csv", folder);
}

static const char *frequencies_of(const char *name)
{
    return sorted_lines("redis-cli -s redis.sock HGETALL $0:frequencies | paste - -", name);
}

/* Random adds, updates and deletions on a few ids, against a fresh run on the rows that survive them. */
TEST_EACH(changes_leave_the_pairs_and_frequencies_of_the_surviving_records, 8)
{
    enum {
        IDS = 40
    };
    struct random random = {3000 + (uint64_t)_i};
    const struct corpus *corpus = corpus_make(&random);
    uint32_t holder[IDS];
    memset(holder, 0xff, sizeof holder);
    struct buffer changes = {0}, survivors = {0};
    for (uint32_t record = 0; record < corpus->count; record++) {
        uint32_t id = random_below(&random, IDS);
        bool deletes = !random_below(&random, 4);
        holder[id] = deletes ? UINT32_MAX : record;
        buffer_format(&changes, "%u,%s,%u,", id, deletes ? "delete" : "put", record);
        corpus_append_words(corpus, record, &changes);
    }
    for (uint32_t i = 0; i < corpus->count * IDS; i++) {
        if (holder[i % IDS] != i / IDS)
            continue;
        buffer_format(&survivors, "%u,put,%u,", i % IDS, i / IDS);
        corpus_append_words(corpus, i / IDS, &survivors);
    }
    write_text("changes", test_format("id,op,serial,text\n%s", test_keep_text(&changes)));
    write_text("survivors", test_format("id,op,serial,text\n%s", test_keep_text(&survivors)));

    const char *url = own_redis_start(NULL).url, *names[] = {"changes", "survivors"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        doppel_ok("run", names[i], JACCARD, CHANGING, "--threshold", "0.3", "--ignore", "serial", "--redis",
                  url, "--name", names[i], "--out", test_format("%s.out", names[i]), "--set",
                  _i % 2 ? "batch_size=5" : "batch_size=2048");
    assert_same_lines(sorted_pairs("changes.out"), sorted_pairs("survivors.out"));
    assert_same_lines(frequencies_of("changes"), frequencies_of("survivors"));
}

TEST(an_update_is_announced_as_a_deletion_and_then_its_pairs)
{
    struct process process = live_start("-", JACCARD, "--set", "on_repeated_id=update");
    live_first_pair(&process);
    process_write(&process, "1,ana paz luz\n");
    ck_assert_str_eq(process_read_line(&process), "{\"event\":\"delete\",\"id\":\"1\"}\n");
    assert_contains(process_read_line(&process), "\"id_a\":\"2\",\"id_b\":\"1\"");
    expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "2,1\n");
}

#define PEOPLE                                                                                               \
    "id,name,born,city,cpf\n"                                                                                \
    "a,Ana Paz Quixote,1990-01-31,Natal,529.982.247-25\n"                                                    \
    "b,Ana Paz,1990-01-31,Natal,529.982.247-25\n"                                                            \
    "c,Rui Luz,1971-07-02,Recife,111.444.777-35\n"                                                           \
    "a,Zuleica,,,\n"                                                                                         \
    "d,Ana Paz,1990-01-31,Natal,52998224725\n"

static bool is_on_disk(const char *text)
{
    return process_run(NULL, WORDS("grep", "-rqi", text, "state")).status == 0;
}

TEST_EACH(forget_takes_a_record_off_the_disk_and_out_of_every_result, 2)
{
    struct process process = live_start("-", "--state", "state");
    process_write(&process, PEOPLE);
    await_event(&process, "\"id_b\":\"d\"");
    if (_i)
        expect_success(process_finish(&process));
    ck_assert(is_on_disk("quixote") && is_on_disk("zuleica") && is_on_disk("11144477735"));
    doppel_ok("forget", "a", "c", "--state", "state");
    ck_assert(!is_on_disk("quixote") && !is_on_disk("zuleica") && !is_on_disk("11144477735"));
    struct outcome again = doppel("forget", "a", "--state", "state");
    ck_assert_int_eq(again.status, 2);
    assert_contains(again.err, "no record has the id \"a\"");

    if (_i)
        expect_success(doppel_with_input("id,name,born,city,cpf\n", "run", "-", "--state", "state", "--name",
                                         live_name()));
    else
        expect_success(process_finish(&process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "b,d\n");
    ck_assert_str_eq(sorted_lines("tail -n +2 out/clusters.csv | cut -d, -f1,2", ""), "b,b\nd,b\n");
    assert_contains(read_text("out/cpf.csv"), "\nb,52998224725,new,");
    assert_contains(read_text("out/rejects.csv"), "erased on request");
}

TEST_EACH(match_finds_a_record_and_changes_nothing, 2)
{
    const char *url = own_redis_start(NULL).url;
    struct process process = live_start("-", "--redis", url);
    process_write(&process, PEOPLE);
    await_event(&process, "\"id_b\":\"d\"");
    if (_i)
        expect_success(process_finish(&process));

    const char *found =
        doppel_ok("match", "--redis", url, "name=ana paz", "born=31/01/1990", "city=NATAL", "cpf=52998224725")
            .out;
    assert_contains(found, "{\"id\":\"b\",\"score\":");
    assert_contains(found, "\"name\":\"Ana Paz\"");
    assert_contains(found, "\"cluster_id\":\"a\"");
    assert_lacks(found, "Rui");
    ck_assert_str_eq(doppel_ok("match", "--redis", url, "name=Stranger").out, "");
    assert_contains(doppel("match", "--redis", url, "nme=x").err, "did you mean \"name\"?");
    ck_assert_str_eq(redis_cli("LLEN", test_format("%s:records", live_name())), "4\n");
    ck_assert_str_eq(redis_cli("HEXISTS", test_format("%s:frequencies", live_name()), "stranger"), "0\n");
    if (!_i)
        assert_lacks(expect_success(process_finish(&process)).out, "\"?\"");
}

TEST(a_question_outlasts_a_restart)
{
    struct process process = live_start("-", JACCARD);
    live_first_pair(&process);
    pid_t victim = process_await_child(process.pid, "doppel: suffix");
    kill(victim, SIGSTOP);
    struct process asker = doppel_start("match", "--name", live_name(), "name=ana paz luz");
    doppel_ok("monitor", live_name(), "--count", "1");
    kill(victim, SIGKILL);
    ck_assert_uint_eq(count_lines(expect_success(process_finish(&asker)).out), 2);
    expect_success(process_finish(&process));
}

TEST(a_rebuild_gives_the_results_of_a_fresh_run_with_its_settings)
{
    const char *sample = source_path("datasets/sample.csv");
    doppel_ok("run", sample, JACCARD, "--state", "state");
    doppel_ok("rebuild", "--state", "state", "--threshold", "0.3", "--ignore", "state");
    doppel_ok("run", sample, JACCARD, "--threshold", "0.3", "--ignore", "state", "--out", "fresh");
    assert_same_lines(read_text("out/pairs.csv"), read_text("fresh/pairs.csv"));
    assert_contains(doppel("run", sample, JACCARD, "--state", "state").err, "contradict");

    doppel_ok("rebuild", "--state", "state", "--topology", "dedup");
    doppel_ok("run", sample, "--out", "fresh");
    assert_same_lines(read_text("out/clusters.csv"), read_text("fresh/clusters.csv"));
    assert_same_lines(read_text("out/cpf.csv"), read_text("fresh/cpf.csv"));
}

TEST(a_rebuild_leaves_forgotten_records_out)
{
    expect_success(doppel_with_input(PEOPLE, "run", "-", "--state", "state"));
    doppel_ok("forget", "a", "--state", "state");
    doppel_ok("rebuild", "--state", "state");
    ck_assert_str_eq(sorted_lines("tail -n +2 out/clusters.csv | cut -d, -f1,2", ""), "b,b\nc,c\nd,b\n");
    ck_assert_uint_eq(count_lines(read_text("out/cpf.csv")), 4);
}

TEST(an_interrupted_rebuild_is_finished_by_the_next_run)
{
    const char *sample = source_path("datasets/sample.csv"), *url = own_redis_start(NULL).url;
    doppel_ok("run", sample, "--redis", url, "--out", "first");
    /* Nobody reads its events, so it stalls part-way. */
    struct process process =
        doppel_start("rebuild", "--redis", url, "--set", "events=true", "--set", "batch_size=50");
    process_read_line(&process);
    process_kill_family(&process);
    ck_assert_str_ne(redis_cli("HGET", "dedup:meta", "unbuilt"), "0\n");
    assert_contains(doppel("match", "--redis", url, "surname=x").err, "part-way through a rebuild");

    doppel_ok("run", sample, "--redis", url);
    assert_same_lines(read_text("out/clusters.csv"), read_text("first/clusters.csv"));
    assert_same_lines(read_text("out/pairs.csv"), read_text("first/pairs.csv"));
}

static const char *const bad_rebuilds[][2] = {
    {"--model", "absent.json"}, {"--set", "roles=absent=exact"}, {"--out", "/dev/null/out"}};

TEST_EACH(a_rebuild_with_a_mistake_leaves_the_state_as_it_was, COUNT_OF(bad_rebuilds))
{
    expect_success(doppel_with_input(PEOPLE, "run", "-", "--state", "state"));
    ck_assert_int_eq(doppel("rebuild", "--state", "state", bad_rebuilds[_i][0], bad_rebuilds[_i][1]).status,
                     2);
    assert_contains(doppel_ok("explain", "a", "b", "--state", "state").out, "the same");
}

TEST(a_rebuild_keeps_a_given_model_and_is_announced)
{
    write_text("people.csv", PEOPLE);
    doppel_ok("train", "people.csv", "--out", "model.json");
    doppel_ok("run", "people.csv", "--model", "model.json", "--state", "state");
    struct outcome outcome =
        doppel_ok("rebuild", "--state", "state", "--set", "events=true", "--set", "verbose=true");
    assert_contains(outcome.err, " 0 models learnt");
    ck_assert(!strncmp(outcome.out, "{\"event\":\"rebuild\"}\n", 20));
}

TEST(forget_leaves_no_id_in_the_outbox_and_no_snapshot)
{
    struct process process = live_start("-", JACCARD, "--state", "state");
    process_write(&process, "id,name\nquixote@example.org,ana\n2,ana\n");
    process_read_line(&process);
    write_text("state/dump.rdb", "quixote");
    doppel_ok("forget", "quixote@example.org", "--state", "state");
    ck_assert(!is_on_disk("quixote"));
    expect_success(process_finish(&process));
}

TEST(forget_on_a_stopped_state_reaches_the_event_stream)
{
    const char *url = own_redis_start(NULL).url;
    expect_success(
        doppel_with_input(PEOPLE, "run", "-", JACCARD, "--redis", url, "--set", "event_stream=100"));
    doppel_ok("forget", "c", "--redis", url);
    assert_contains(redis_cli("XRANGE", "jaccard:events", "-", "+"), "{\"event\":\"delete\",\"id\":\"c\"}");
}
