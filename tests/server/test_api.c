/* The routes of doppel serve, on a real topology. */
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/un.h>

#include "common/base/clock.h"
#include "query/auditor.h"
#include "query/reviewer.h"
#include "report/summary.h"
#include "runtime/control/ask.h"
#include "runtime/control/control.h"
#include "server/service.h"
#include "tests/server/api.h"
#include "tests/support/test.h"

#define ANA "'values':{'name':'Ana Paz','born':'1980-03-25','email':'ana.paz@mail.org'}"
#define EVA "'values':{'name':'Eva Melo','born':'1955-11-02','email':'eva@melo.net'}"

static struct api serve_few(void)
{
    write_text("few.csv", "id,name,born,email\n"
                          "1,Ana Paz,1980-03-25,ana.paz@mail.org\n"
                          "2,Rui Luz,1991-06-14,rui@luz.net\n"
                          "3,Ana Paz,1980-03-25,ana.paz@mail.org\n"
                          "a/b c,João Sá,1962-01-30,joao@sa.net\n"
                          "5,Rui Luz,1991-06-14,rui@luz.net\n"
                          "6,Rui Luz,1991-06-14,rui@luz.net\n");
    struct api api = api_start("few.csv", "--state", "state");
    api_settle(&api);
    return api;
}

static struct api serve_sample(void)
{
    struct api api = api_start(source_path("datasets/sample.csv"), "--state", "state");
    api_settle(&api);
    return api;
}

static const char *members_of(const struct api *api, const char *id)
{
    return pick(api_get(api, test_format("/api/cluster?id=%s", id)), "records.*.id");
}

static const char *decision(const char *a, const char *b, const char *answer)
{
    return test_format("{'id_a':'%s','id_b':'%s','decision':'%s'}", a, b, answer);
}

static void decide(const struct api *api, const char *list)
{
    api_post(api, "/api/decisions", test_format("{'by':'tester','decisions':[%s]}", list));
}

TEST(records_and_clusters_can_be_looked_up)
{
    struct api api = serve_few();
    json_t *status = api_get(&api, "/api/status");
    ck_assert_str_eq(pick(status, "records"), "6");
    ck_assert_str_eq(pick(status, "columns.*"), "name born email");
    ck_assert_str_eq(pick(api_get(&api, "/api/records?id=3"), "cluster_id"), "1");
    ck_assert_str_eq(pick(api_get(&api, "/api/records?id=a%2Fb%20c"), "values.name"), "João Sá");
    api_expect(&api, 404, "GET", "/api/records?id=4", NULL);

    json_t *page = api_get(&api, "/api/clusters");
    ck_assert_str_eq(pick(page, "clusters.*.cluster_id"), "2 1");
    ck_assert_str_eq(pick(page, "clusters.*.size"), "3 2");
    page = api_get(&api, "/api/clusters?offset=1&limit=1");
    ck_assert_str_eq(pick(page, "total"), "2");
    ck_assert_str_eq(pick(page, "clusters.*.cluster_id"), "1");
    json_t *cluster = api_get(&api, "/api/cluster?id=3");
    ck_assert_str_eq(pick(cluster, "records.*.id"), "1 3");
    ck_assert_str_eq(pick(cluster, "merged.name"), "Ana Paz");
    ck_assert_str_eq(pick(cluster, "links.*.id_b"), "3");

    ck_assert_str_eq(pick(api_get(&api, "/api/search?q=SA+joa"), "records.*.id"), "a/b c");
    json_t *found = api_get(&api, "/api/search?q=luz&limit=2");
    ck_assert_str_eq(pick(found, "records.*.id"), "2 5");
    ck_assert_str_eq(pick(found, "records.0.cluster_size"), "3");
    ck_assert_str_eq(pick(found, "more"), "true");
    ck_assert_str_eq(pick(api_get(&api, "/api/search?q=5"), "records.0.id"), "5");
    live_stop(&api.process);
}

TEST(records_are_matched_added_updated_and_erased)
{
    struct api api = serve_few();
    ck_assert_str_eq(pick(api_post(&api, "/api/match", "{" ANA "}"), "matches.0.cluster_id"), "1");
    ck_assert_str_eq(pick(api_get(&api, "/api/status"), "records"), "6");
    ck_assert_str_eq(members_of(&api, "2"), "2 5 6");
    ck_assert_str_eq(pick(api_get(&api, "/api/explanation?a=1&b=5"), "same_cluster"), "false");

    json_t *put =
        api_post(&api, "/api/records",
                 "{'records':[{'id':'7'," ANA "},{'id':'5'," ANA "},{'id':'3'," ANA "},{" EVA "}]}");
    const char *made_up = pick(put, "records.3.id");
    ck_assert_str_eq(pick(put, "records.*.result"), "added updated unchanged added");
    ck_assert_str_eq(pick(put, "records.*.cluster_id"), test_format("1 1 1 %s", made_up));
    ck_assert_str_eq(members_of(&api, "7"), "1 3 5 7");
    ck_assert_str_eq(members_of(&api, "2"), "2 6");
    ck_assert_str_eq(pick(api_get(&api, "/api/explanation?a=1&b=5"), "same_cluster"), "true");

    api_expect(&api, 200, "DELETE", "/api/records?id=1", NULL);
    api_expect(&api, 404, "DELETE", "/api/records?id=1", NULL);
    api_expect(&api, 404, "GET", "/api/records?id=1", NULL);
    api_expect(&api, 404, "GET", "/api/explanation?a=1&b=5", NULL);
    ck_assert_str_eq(members_of(&api, "7"), "3 5 7");
    ck_assert_str_eq(pick(api_post(&api, "/api/records/delete", "{'ids':['6','9']}"), "unknown.*"), "9");
    ck_assert_str_eq(pick(api_get(&api, "/api/search?q=rui"), "records.*.id"), "2");
    ck_assert_str_eq(pick(api_get(&api, "/api/clusters"), "total"), "1");

    process_kill_family(&api.process);
    api = api_start("--state", "state");
    ck_assert_str_eq(members_of(&api, "7"), "3 5 7");
    ck_assert_str_eq(pick(api_post(&api, "/api/match", "{" EVA "}"), "matches.*.id"), made_up);
    live_stop(&api.process);
    assert_contains(read_text("out/clusters.csv"), "\n7,3,");
}

TEST(a_header_is_enough_to_start_from)
{
    write_text("header.csv", "name,born,email\n");
    struct api api = api_start("header.csv", "--state", "state");
    ck_assert_str_eq(pick(api_get(&api, "/api/clusters"), "total"), "0");
    ck_assert_str_eq(pick(api_get(&api, "/api/report"), "report.records"), "0");
    ck_assert_str_eq(pick(api_post(&api, "/api/match", "{" ANA "}"), "matches"), "[]");
    assert_contains(pick(api_expect(&api, 409, "GET", "/api/review", NULL), "error"), "no records");
    live_stop(&api.process);
    api = api_start("--state", "state");
    api_post(&api, "/api/records", "{'records':[{'id':'x','values':{'name':1.5,'born':1980,'email':null}}]}");
    ck_assert_str_eq(pick(api_get(&api, "/api/records?id=x"), "values"),
                     "{\"name\":\"1.5\",\"born\":\"1980\",\"email\":\"\"}");
    live_stop(&api.process);
}

TEST(decisions_merge_split_and_are_withdrawn)
{
    struct api api = serve_few();
    decide(&api, test_format("%s,%s", decision("6", "2", "different"), decision("6", "5", "different")));
    ck_assert_str_eq(members_of(&api, "2"), "2 5");
    decide(&api, decision("1", "a/b c", "same"));
    json_t *cluster = api_get(&api, "/api/cluster?id=1");
    ck_assert_str_eq(pick(cluster, "records.*.id"), "1 3 a/b c");
    assert_contains(pick(cluster, "links.*.decision"), "same");

    json_t *refusal = api_expect(
        &api, 409, "POST", "/api/decisions",
        test_format("{'decisions':[%s,%s]}", decision("2", "3", "same"), decision("1", "nobody", "same")));
    ck_assert_str_eq(pick(refusal, "index"), "1");
    ck_assert_str_eq(pick(api_get(&api, "/api/decisions"), "decisions.*.by"), "tester tester tester");
    decide(&api, decision("1", "a/b c", "none"));
    ck_assert_str_eq(members_of(&api, "1"), "1 3");
    live_stop(&api.process);
}

TEST(it_gives_what_a_run_and_the_commands_give)
{
    struct api api = serve_sample();
    doppel_ok("run", source_path("datasets/sample.csv"), "--out", "run");
    assert_same_lines(api_send(&api, "GET", "/api/download?file=deduplicated.csv", NULL).body,
                      read_text("run/deduplicated.csv"));
    const json_t *files = json_object_get(api_get(&api, "/api/status"), "downloads");
    assert_contains(pick(files, "*"), "report.html");
    for (size_t i = 0; i < json_array_size(files); i++) {
        const char *name = json_string_value(json_array_get(files, i));
        assert_contains(api_send(&api, "GET", test_format("/api/download?file=%s", name), NULL).headers,
                        test_format("attachment; filename=\"%s\"", name));
    }
    api_expect(&api, 404, "GET", "/api/download?file=control", NULL);
    ck_assert_str_eq(pick(api_get(&api, "/api/report"), "report.records"), "2000");

    const json_t *doubtful = json_object_get(api_get(&api, "/api/clusters?sort=doubt&limit=500"), "clusters");
    for (size_t i = 1; i < json_array_size(doubtful); i++)
        ck_assert(real_in(json_array_get(doubtful, i - 1), "weakest_score") <=
                  real_in(json_array_get(doubtful, i), "weakest_score"));
    json_t *cluster = api_get(&api, test_format("/api/cluster?id=%s", pick(doubtful, "0.cluster_id")));
    assert_contains(pick(cluster, "links.*.score"), pick(doubtful, "0.weakest_score"));
    const char *target = test_format("/api/explanation?a=%s&b=%s", pick(cluster, "links.0.id_a"),
                                     pick(cluster, "links.0.id_b"));
    json_t *explanation = api_get(&api, target);
    ck_assert_str_eq(pick(explanation, "link_score"), pick(cluster, "links.0.score"));
    ck_assert(json_equal(explanation, api_get(&api, target)));
    live_stop(&api.process);
}

/* The sample's ids are as Febrl's: rec-N-org and rec-N-dup-M are one person. */
static const char *true_answer(const json_t *question)
{
    const char *a = pick(question, "id_a"), *b = pick(question, "id_b");
    bool is_same = strtol(a + strlen("rec-"), NULL, 10) == strtol(b + strlen("rec-"), NULL, 10);
    return decision(a, b, is_same ? "same" : "different");
}

TEST(a_review_learns_from_each_answer_and_an_audit_measures)
{
    struct api api = serve_sample();
    const json_t *first = json_array_get(json_object_get(api_get(&api, "/api/review"), "questions"), 0);
    decide(&api, true_answer(first));
    json_t *next = api_get(&api, "/api/review?count=3");
    ck_assert_str_eq(pick(next, "effect.answers"), "1");
    assert_lacks(pick(next, "questions"), pick(first, ""));
    decide(&api, decision(pick(first, "id_a"), pick(first, "id_b"), "none"));
    next = api_get(&api, "/api/review");
    ck_assert_str_eq(pick(next, "effect.answers"), "0");
    ck_assert_str_eq(pick(next, "questions.0"), pick(first, ""));
    decide(&api, true_answer(first));
    assert_lacks(pick(api_get(&api, "/api/report"), "report.model"), "\"answers\":1");
    api_post(&api, "/api/learn", NULL);
    assert_contains(pick(api_get(&api, "/api/report"), "report.model"), "\"answers\":1");

    json_t *audit = api_post(&api, "/api/audit", "{'count':20}");
    ck_assert_str_eq(pick(audit, "estimate"), "null");
    const json_t *questions = json_object_get(audit, "questions");
    ck_assert_uint_eq(json_array_size(questions), 20);
    for (size_t i = 0; i < json_array_size(questions); i++)
        decide(&api, true_answer(json_array_get(questions, i)));
    const char *precision = pick(api_get(&api, "/api/estimate"), "estimate.precision.value");
    ck_assert(strtod(precision, NULL) > 0.9);
    ck_assert_str_eq(pick(api_get(&api, "/api/report"), "report.estimate.precision.value"), precision);
    ck_assert_str_eq(pick(api_get(&api, "/api/review"), "effect.answers"), "1");
    live_stop(&api.process);
}

static size_t count_threads(pid_t pid)
{
    char pattern[64];
    glob_t found;
    snprintf(pattern, sizeof pattern, "/proc/%d/task/*", pid);
    ck_assert_int_eq(glob(pattern, 0, NULL, &found), 0);
    size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

/* Returns the probability. The command loads a matcher afresh. */
static double expect_explanation_of_command(const struct api *api, const json_t *pair)
{
    const char *a = pick(pair, "id_a"), *b = pick(pair, "id_b");
    json_t *fresh = json_loads(doppel_ok("explain", a, b, "--state", "state", "--json").out, 0, NULL);
    double probability =
        real_in(api_get(api, test_format("/api/explanation?a=%s&b=%s", a, b)), "probability");
    ck_assert_double_eq_tol(probability, real_in(fresh, "probability"), 1e-5);
    json_decref(fresh);
    return probability;
}

TEST(a_large_state_is_loaded_before_anyone_asks_and_takes_each_new_model)
{
    struct api api = api_start(source_path("datasets/sample.csv"), "--state", "state", "--threads", "16",
                               "--set", "snapshot_from=100");
    api_settle(&api);
    pid_t server = process_await_child(api.process.pid, "doppel: server");
    while (count_threads(server) <= 16) /* only a matcher starts so many */
        poll(NULL, 0, 10);
    const json_t *pair = json_array_get(json_object_get(api_get(&api, "/api/review"), "questions"), 0);
    double before = expect_explanation_of_command(&api, pair);
    decide(&api, true_answer(pair));
    api_post(&api, "/api/learn", NULL);
    ck_assert_double_ne(expect_explanation_of_command(&api, pair), before);
    live_stop(&api.process);
}

TEST(a_review_that_is_under_way_asks_about_no_deleted_record)
{
    struct api api = serve_sample();
    struct stored stored;
    struct error error;
    ck_assert_int_eq(stored_open(&stored, &(struct stored_flags){.state = "state"}, &error), 0);
    struct stored_matcher *matcher = stored_matcher_open(stored.store, &stored.state, NULL, 0, &error);
    struct reviewer *reviewer = reviewer_open(matcher, stored.store, &stored.state, &error);
    stored_matcher_close(matcher);
    json_t *request,
        *before = reviewer_next(reviewer, stored.store, &stored.state.schema, 3, &request, &error);
    json_decref(request);
    const char *id = pick(before, "0.id_a");
    api_expect(&api, 200, "DELETE", test_format("/api/records?id=%s", id), NULL);
    json_t *after = reviewer_next(reviewer, stored.store, &stored.state.schema, 3, &request, &error);
    json_decref(request);
    ck_assert_uint_eq(json_array_size(after), 3);
    assert_lacks(pick(after, ""), test_format("\"%s\"", id));
    assert_lacks(pick(api_get(&api, "/api/review?count=3"), "questions"), test_format("\"%s\"", id));
    json_decref(before);
    json_decref(after);
    reviewer_close(reviewer);
    stored_close(&stored);
    live_stop(&api.process);
}

TEST(an_audit_that_was_drawn_before_a_compaction_is_not_stored)
{
    write_text("few.csv", "id,name\n1,Eva Melo\n2,Ana Paz\n3,Ana Paz\n4,Lia Reis\n5,Rui Luz\n");
    struct api api = api_start("few.csv", "--state", "state", "--set", "compact_after=0");
    api_settle(&api);
    decide(&api, decision("4", "5", "same"));
    struct stored stored;
    struct error error;
    const struct stored_flags flags = {.state = "state"};
    ck_assert_int_eq(stored_open(&stored, &flags, &error), 0);
    json_t *request;
    json_decref(auditor_ask(stored.store, &stored.state, 1, &request, &error));
    stored_close(&stored);
    ck_assert_ptr_nonnull(request);
    api_post(&api, "/api/records/delete", "{'ids':['1','4','5']}");
    ck_assert_int_eq(auditor_check_reply(ask_question(&flags, RUN_ERASE, request, &error), &error), -1);
    assert_contains(error.message, "compacted");
    ck_assert_str_eq(pick(api_post(&api, "/api/audit", "{}"), "questions.*.id_a"), "2");
    live_stop(&api.process);
}

TEST(a_cluster_is_as_doubtful_as_the_weakest_link_that_it_needs)
{
    struct api api = serve_few();
    const char *score = pick(api_get(&api, "/api/clusters"), "clusters.0.weakest_score");
    decide(&api, decision("2", "5", "same"));
    ck_assert_str_eq(pick(api_get(&api, "/api/clusters"), "clusters.0.weakest_score"), score);
    /* The link between 5 and 6 has no decision, but the cluster no longer rests on it. */
    decide(&api, decision("2", "6", "same"));
    ck_assert_str_eq(pick(api_get(&api, "/api/clusters"), "clusters.0.weakest_score"), "null");
    live_stop(&api.process);
}

TEST(what_was_read_from_the_state_is_stale_once_the_inputs_have_ended)
{
    struct lane lane = {.state.batch = 1};
    struct stamp stamp = stamp_make(&lane, clock_seconds() - 3600);
    lane.state.batch++;
    ck_assert(!stamp_is_stale(&stamp, &lane));
    lane.is_settled = true;
    ck_assert(stamp_is_stale(&stamp, &lane));
}

TEST(matches_that_wait_together_each_get_their_own_answer)
{
    struct api api = serve_few();
    static const struct {
        const char *values, *ids;
    } cases[] = {{"\"name\":\"Ana Paz\",\"born\":\"1980-03-25\",\"email\":\"ana.paz@mail.org\"", "1 3"},
                 {"\"name\":\"Eva Melo\"", ""},
                 {"\"unknown\":\"column\"", NULL},
                 {"\"name\":\"Rui Luz\",\"born\":\"1991-06-14\",\"email\":\"rui@luz.net\"", "2 5 6"},
                 {"\"name\":\"Rui Luz\",\"born\":\"1991-06-14\",\"email\":\"rui@luz.net\"", "2 5 6"}};
    running_list found = {0};
    ck_assert_int_eq(ask_find_one(&(struct stored_flags){.state = "state"}, &found, &(struct error){0}), 0);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/" CONTROL_SOCKET, found.items[0].folder);
    running_free(&found);
    /* The first requests go through all the cases. The rest are all sound, and more than one batch takes. */
    int sockets[QUESTION_MOST_MATCHES / MOST_CANDIDATES_WANTED + 2 * COUNT_OF(cases)];
    kill(api.process.pid, SIGSTOP);
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        sockets[i] = socket(AF_UNIX, SOCK_STREAM, 0);
        ck_assert_int_eq(connect(sockets[i], (struct sockaddr *)&address, sizeof address), 0);
        dprintf(sockets[i], "{\"verb\":\"match\",\"record\":{%s}}\n",
                cases[i < COUNT_OF(cases) ? i : i % 2].values);
    }
    kill(api.process.pid, SIGCONT);
    for (size_t i = 0; i < COUNT_OF(sockets); i++) {
        json_t *reply = control_receive(sockets[i]);
        const char *ids = cases[i < COUNT_OF(cases) ? i : i % 2].ids;
        if (ids)
            ck_assert_str_eq(pick(reply, "matches.*.id"), ids);
        else
            assert_contains(pick(reply, "error"), "unknown");
        json_decref(reply);
    }
    live_stop(&api.process);
}

TEST(a_topology_without_clusters_still_matches)
{
    write_text("few.csv", "id,name\n1,ana paz\n");
    struct api api = api_start("few.csv", "--topology", "jaccard");
    api_settle(&api);
    ck_assert_str_eq(
        pick(api_post(&api, "/api/records", "{'records':[{'values':{'id':2,'name':'rui luz'}}]}"),
             "records.0.cluster_id"),
        "null");
    ck_assert_str_eq(pick(api_post(&api, "/api/match", "{'values':{'name':'luz rui'}}"), "matches.*.id"),
                     "2");
    ck_assert_str_eq(pick(api_get(&api, "/api/search?q=paz"), "records.*.cluster_id"), "null");
    assert_contains(pick(api_expect(&api, 409, "GET", "/api/clusters", NULL), "error"), "no cluster bolt");
    live_stop(&api.process);
}

TEST(it_serves_on_through_deaths_and_compactions)
{
    write_text("few.csv", "id,name,born,email\n1,Rui Luz,1991-06-14,rui@luz.net\n");
    struct api api = api_start("few.csv", "--state", "state", "--set", "compact_after=2");
    api_settle(&api);
    const char *const victims[] = {"doppel: server", "doppel: score", "redis-server"};
    for (size_t round = 0; round < 3 * COUNT_OF(victims); round++) {
        if (round % 3 == 2) {
            pid_t victim = process_await_child(api.process.pid, victims[round / 3]);
            kill(victim, SIGKILL);
            process_await_end(victim);
        }
        const char *body =
            round % 2 ? "{'records':[{'id':'2'," ANA "}]}" : "{'records':[{'id':'2'," EVA "}]}";
        ck_assert_str_eq(pick(api_post(&api, "/api/records", body), "records.0.cluster_id"), "2");
        ck_assert_str_eq(pick(api_get(&api, "/api/records?id=2"), "values.name"),
                         round % 2 ? "Ana Paz" : "Eva Melo");
        ck_assert_str_eq(members_of(&api, "1"), "1");
    }
    ck_assert_str_eq(pick(api_get(&api, "/api/status"), "records"), "2");
    live_stop(&api.process);
    doppel_ok("report", "--state", "state");
}

TEST(many_clients_add_records_while_an_input_flows)
{
    enum {
        CLIENTS = 20
    };
    struct process process = doppel_start("serve", "-", "--listen", "0", "--name", live_name());
    const char *sample = read_text(source_path("datasets/sample.csv"));
    size_t half = strlen(sample) / 2;
    process_write(&process, test_format("%.*s", (int)half, sample));
    struct api api = api_adopt(process);
    struct process clients[CLIENTS];
    for (int i = 0; i < CLIENTS; i++)
        clients[i] = process_start(WORDS(
            "curl", "-sS", "--noproxy", "*", "-H", test_format("Authorization: Bearer %s", api.token), "-d",
            test_format("{\"records\":[{\"id\":\"client-%d\",\"values\":{\"surname\":\"n%d\"}}]}", i, i),
            test_format("http://127.0.0.1:%d/api/records", api.port)));
    process_write(&api.process, sample + half);
    for (int i = 0; i < CLIENTS; i++) {
        api_get(&api, "/api/clusters");
        assert_contains(process_finish(&clients[i]).out,
                        test_format("\"client-%d\",\"result\":\"added\"", i));
    }
    fclose(api.process.in);
    api.process.in = fopen("/dev/null", "w");
    api_settle(&api);
    ck_assert_str_eq(pick(api_get(&api, "/api/status"), "records"), "2020");
    live_stop(&api.process);
}
