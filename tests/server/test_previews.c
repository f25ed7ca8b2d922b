/* Changes with conditions, their previews, and the history, through the API. */
#include <signal.h>
#include <unistd.h>

#include "common/base/json_members.h"
#include "tests/server/visit.h"
#include "tests/support/test.h"

static json_t *decide(const struct api *api, int code, const char *decisions, const char *shown)
{
    return api_expect(api, code, "POST", "/api/decisions",
                      test_format("{'decisions':[%s],'shown':{%s}}", decisions, shown));
}

static const char *pair(const char *a, const char *b, const char *decision, const char *was)
{
    return test_format("{'id_a':'%s','id_b':'%s','decision':'%s','was':'%s'}", a, b, decision, was);
}

static struct api serve_people(void)
{
    write_text("in.csv", "id,name,phone,shop\n"
                         "=a,Ana Paz,(81) 93221-4567,North\n"
                         "b,Rui Luz,81938749953,South\n"
                         "c,Zuleide Quaresma,81935550101,North\n");
    struct api api = api_start("in.csv", "--state", "state", "--role", "phone=phone,shop=none");
    api_settle(&api);
    return api;
}

TEST(a_decision_is_made_only_if_all_is_as_it_was_shown)
{
    struct api api = serve_people();
    ck_assert_str_eq(
        pick(api_post(&api, "/api/preview",
                      test_format("{'decisions':[%s]}", pair("b", "=a", "same", "none"))),
             ""),
        "{\"merged\":2,\"split\":0,\"records\":[{\"id\":\"=a\",\"before\":\"=a\",\"after\":\"=a\"},"
        "{\"id\":\"b\",\"before\":\"b\",\"after\":\"=a\"}]}");
    const char *alone = "'clusters':[{'size':1,'ids':['b']}]";
    ck_assert(!json_object_get(decide(&api, 200, pair("=a", "b", "same", "none"), alone), "repeated"));
    ck_assert_str_eq(pick(decide(&api, 200, pair("b", "=a", "same", "none"), alone), "repeated"), "true");
    ck_assert_str_eq(pick(decide(&api, 409, pair("b", "c", "same", "none"), alone), "conflict"), "changed");
    ck_assert_str_eq(pick(decide(&api, 409, pair("b", "c", "same", "none"), "'audit':'x'"), "conflict"),
                     "audit_ended");
    const char *shown[][2] = {{"'records':[{'id':'c','values':{'name':'Zuleide'}}]", "changed"},
                              {"'records':[{'id':'z','values':{}}]", "deleted"}};
    for (size_t i = 0; i < COUNT_OF(shown); i++)
        ck_assert_str_eq(pick(decide(&api, 409, pair("b", "c", "same", "none"), shown[i][0]), "conflict"),
                         shown[i][1]);
    decide(&api, 400, pair("b", "c", "same", "none"), "'clusters':[{'size':1,'ids':[]}]");
    ck_assert_str_eq(pick(decide(&api, 409, pair("=a", "b", "unsure", "none"), ""), "decisions.*.decision"),
                     "same");

    decide(&api, 200, pair("b", "c", "same", "none"), "'clusters':[{'size':2,'ids':['=a','b']}]");
    const char *parting = pair("=a", "c", "different", "none");
    ck_assert_str_eq(pick(decide(&api, 409, parting, ""), "decisions.*.id_b"), "c b");
    decide(&api, 200, test_format("%s,%s", parting, pair("b", "c", "different", "same")), "");
    const json_t *history = api_get(&api, "/api/history?q=QUARES+api");
    ck_assert_str_eq(pick(history, "entries.*.id"), "c");
    ck_assert_str_eq(pick(history, "entries.0.decisions.*.id_a"), "=a b");
    ck_assert_str_eq(pick(api_get(&api, "/api/history?id=b&offset=1&limit=1"), "total"), "2");
    ck_assert_str_eq(pick(api_get(&api, "/api/history?id=c"), "total"), "1");

    ck_assert_str_eq(
        pick(api_post(
                 &api, "/api/marks",
                 "{'base':{'name':'Ana Conceição','phone':'(81) 93221-4567','shop':'North'},'rows':["
                 "{'name':'ANA CONCEICAO','phone':'+55 81 932214567','shop':'South'},"
                 "{'name':'Ana Maria Conceição','phone':'81932214568'},{'name':'n/a','phone':'0000000'}]}"),
             "rows"),
        "[{\"name\":\"same\",\"phone\":\"same\",\"shop\":\"no_evidence\"},{},"
        "{\"name\":\"filler\",\"phone\":\"filler\"}]");
    live_stop(&api.process);
}

static const char *clusters_now(const struct api *api)
{
    return api_send(api, "GET", "/api/download?file=clusters.csv", NULL).body;
}

/* A line for each record whose cluster has changed, by `doppel evaluate`. */
static const char *moves_since(const struct api *api, const char *before)
{
    write_text("before.csv", before);
    write_text("after.csv", clusters_now(api));
    const char *changes = doppel_ok("evaluate", "after.csv", "--since", "before.csv").out;
    return expect_success(process_run(changes, WORDS("awk", "-F,", "NR > 1 { print $1, $3, $4 }"))).out;
}

static const char *moves_in(const json_t *outcome)
{
    struct buffer lines = {0};
    const json_t *records = json_object_get(outcome, "records");
    for (size_t i = 0; i < json_array_size(records); i++) {
        const json_t *move = json_array_get(records, i);
        buffer_format(&lines, "%s %s %s\n", text_in(move, "id"), text_in(move, "before"),
                      text_in(move, "after"));
    }
    return test_keep_text(&lines);
}

static const char *sorted(const char *lines)
{
    return expect_success(process_run(lines, WORDS("sort"))).out;
}

static void take_out_the_oldest(const struct api *api, const char *id)
{
    const json_t *records = json_object_get(api_get(api, test_format("/api/cluster?id=%s", id)), "records");
    const char *decisions = "", *before = clusters_now(api);
    for (size_t i = 1; i < json_array_size(records); i++)
        decisions = test_format("%s%s%s", decisions, i > 1 ? "," : "",
                                pair(id, text_in(json_array_get(records, i), "id"), "different", "none"));
    const char *foretold =
        moves_in(api_post(api, "/api/preview", test_format("{'decisions':[%s]}", decisions)));
    decide(api, 200, decisions, "");
    assert_same_lines(sorted(foretold), sorted(moves_since(api, before)));
}

static json_t *apply(const struct api *api, int code, const char *change, const json_t *outcome)
{
    return api_expect(api, code, "POST", "/api/apply",
                      test_format("{%s,'version':'%s'}", change, text_in(outcome, "version")));
}

TEST(a_role_is_tried_and_applied_beside_an_input_that_has_not_ended_and_with_no_folder)
{
    struct process process = doppel_start("serve", "-", "--listen", "0", "--stable-ids");
    process_write(&process,
                  "id,name,\"phone, home\"\n1,Ana Paz,32214567\n2,Ana Paz,32214567\n3,Rui Luz,38749953\n");
    struct api api = api_adopt(process);
    while (api_send(&api, "GET", "/api/columns", NULL).code != 200)
        usleep(10 * POLL_MICROSECONDS);
    const char *change = "'change':'column','column':'phone, home','subject':'occasion'";
    apply(&api, 200, change, api_post(&api, "/api/preview", test_format("{%s}", change)));
    ck_assert_str_eq(pick(api_post(&api, "/api/marks", "{'base':{'phone, home':'32214567'},'rows':[]}"),
                          "base.phone, home"),
                     "no_evidence");
    process_write(&api.process, "4,Rui Luz,1\n");
    while (count_in(api_get(&api, "/api/status"), "records") != 4)
        usleep(10 * POLL_MICROSECONDS);
    live_stop(&api.process);
}

TEST(each_preview_foretells_its_change_and_a_role_outlasts_a_crash_and_a_restart)
{
    generate_records();
    struct api api = api_start("in.csv", "--state", "state", "--set", "score.warm_up=200");
    api_settle(&api);
    const json_t *largest = api_get(&api, "/api/clusters?limit=4");
    for (int i = 0; i < 4; i++)
        take_out_the_oldest(&api, pick(largest, test_format("clusters.%d.cluster_id", i)));

    const char *change = "'change':'column','column':'soc_sec_id','role':'none'",
               *before = clusters_now(&api);
    const json_t *foretold = api_post(&api, "/api/preview", test_format("{%s}", change));
    ck_assert_uint_gt(count_in(foretold, "split"), 0);
    assert_contains(
        pick(apply(&api, 409, "'change':'column','column':'surname','role':'phome'", foretold), "error"),
        "phone");
    api_settle(&api);
    ck_assert_str_eq(clusters_now(&api), before);
    foretold = api_post(&api, "/api/preview", test_format("{%s}", change));
    const json_t *done = apply(&api, 200, change, foretold);
    assert_same_lines(sorted(moves_in(done)), sorted(moves_since(&api, before)));
    assert_same_lines(moves_in(done), moves_in(foretold));
    ck_assert(json_equal(apply(&api, 200, change, foretold), done));
    ck_assert_str_eq(pick(apply(&api, 409, "'change':'learn'", foretold), "conflict"), "changed");

    const char *after = clusters_now(&api);
    kill(process_await_child(api.process.pid, "score"), SIGKILL);
    api_post(&api, "/api/match", "{'values':{'surname':'x'}}");
    live_stop(&api.process);
    api = api_start("in.csv", "--state", "state");
    api_settle(&api);
    ck_assert_str_eq(pick(api_get(&api, "/api/columns"), "given_roles"), "{\"soc_sec_id\":\"none\"}");
    ck_assert_str_eq(clusters_now(&api), after);
    live_stop(&api.process);
}
