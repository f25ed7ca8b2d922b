/* What doppel serve refuses, its limits, and its description. */
#include <ctype.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/control/listener.h"
#include "server/clients.h"
#include "server/routes.h"
#include "tests/server/api.h"
#include "tests/support/test.h"

static struct api serve_one(void)
{
    write_text("one.csv", "id,name\n1,Ana Paz\n");
    return api_start("one.csv", "--allow-host", "registry.test");
}

static struct response send_with(const struct api *api, const char *line, const char *headers)
{
    return api_send_raw(api, test_format("%s HTTP/1.1\r\n%sConnection: close\r\n\r\n", line, headers));
}

static const char *match_request(const struct api *api)
{
    return test_format("POST /api/match HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\n"
                       "Content-Length: 13\r\n\r\n{\"values\":{}}",
                       api->token);
}

TEST(the_description_has_every_route_and_no_other)
{
    struct api api = serve_one();
    json_t *paths = json_object_get(api_description(), "paths");
    ck_assert(json_equal(api_get(&api, "/openapi.json"), api_description()));
    size_t described = 0, served = 0;
    for (void *at = json_object_iter(paths); at; at = json_object_iter_next(paths, at))
        described += json_object_size(json_object_iter_value(at));
    for (const struct route *route = routes; route->path; route++, served++) {
        char *method = test_format("%s", route->method);
        for (char *letter = method; *letter; letter++)
            *letter = (char)tolower(*letter);
        const json_t *operation = json_object_get(json_object_get(paths, route->path), method);
        ck_assert_msg(operation, "%s %s is not described", method, route->path);
        struct response response =
            send_with(&api, test_format("%s %s", route->method, route->path), "Host: localhost\r\n");
        ck_assert_int_eq(response.code, json_object_get(operation, "security") ? 200 : 401);
        assert_contains(response.headers, "Content-Security-Policy: default-src 'none'; script-src 'self';");
        assert_contains(response.headers, "Cache-Control: no-store");
    }
    ck_assert_uint_eq(served, described);
    live_stop(&api.process);
}

TEST(a_wrong_token_host_or_origin_gets_no_record)
{
    struct api api = serve_one();
    api_settle(&api);
    const char *right = api.token;
    const struct {
        int code;
        const char *token, *headers;
    } cases[] = {
        {200, right, "Host: localhost:9\r\nOrigin: http://localhost:9\r\n"},
        {200, right, "Host: [::1]:9\r\n"},
        {200, right, "Host: Registry.test\r\nOrigin: https://registry.test\r\n"},
        {401, "", "Host: localhost\r\n"},
        {401, test_format("%.31s", right), "Host: localhost\r\n"},
        {401, test_format("%.31sx", right), "Host: localhost\r\n"},
        {403, right, "Host: other.test\r\n"},
        {403, right, "Host: localhost.other.test\r\n"},
        {403, right, "Host: localhost:9\r\nOrigin: http://other.test\r\n"},
        {403, right, "Host: localhost:9\r\nOrigin: http://localhost:10\r\n"},
        {403, right, "Host: localhost\r\nOrigin: null\r\n"},
        {403, right, ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct response response =
            send_with(&api, "GET /api/records?id=1",
                      test_format("%sAuthorization: Bearer %s\r\n", cases[i].headers, cases[i].token));
        ck_assert_msg(response.code == cases[i].code, "case %zu: %d", i, response.code);
        ck_assert((strstr(response.body, "Ana Paz") != NULL) == (cases[i].code == 200));
    }
    ck_assert_int_eq(send_with(&api, "GET /", "Host: other.test\r\n").code, 403);
    live_stop(&api.process);
}

TEST(a_token_from_the_environment_is_used_and_not_printed)
{
    setenv("DOPPEL_TOKEN", "a-token-of-the-users-own", 1);
    struct api api = serve_one();
    api_get(&api, "/api/status");
    struct outcome taken = doppel("serve", "one.csv", "--listen", test_format("%d", api.port));
    ck_assert_int_eq(taken.status, 2);
    assert_contains(taken.err, "--listen: cannot listen on 127.0.0.1:");
    assert_lacks(live_stop(&api.process).err, "users-own");
    setenv("DOPPEL_TOKEN", "short", 1);
    assert_contains(doppel("serve", "one.csv", "--listen", "0").err, "16 or more");
    assert_contains(doppel("serve", "--state", "mistyped", "--listen", "0").err, "nothing to serve");
    ck_assert_int_ne(access("mistyped", F_OK), 0);
}

TEST(a_wrong_method_is_told_which_are_allowed)
{
    struct api api = serve_one();
    assert_contains(api_send(&api, "PUT", "/api/records", NULL).headers,
                    "Allow: POST, DELETE, GET, HEAD\r\n");
    live_stop(&api.process);
}

/* The test's own listener stands for the processes of a killed server, which are slow to end. */
TEST(a_server_starts_on_the_port_of_one_whose_processes_are_still_dying)
{
    struct api killed = serve_one();
    api_settle(&killed); /* its closed connections linger on the port */
    kill(killed.process.pid, SIGKILL);
    process_finish(&killed.process);
    char *port = test_format("%d", killed.port), host[LISTENER_HOST_BYTES];
    int dying = listener_open(port, false, host, &test_error);
    ck_assert_msg(dying >= 0, "%s", test_error.message);
    struct process next = doppel_start("serve", "one.csv", "--listen", port);
    process_await_message(&next, "is in use");
    close(dying);
    struct api api = api_adopt(next);
    api_settle(&api);
    kill(next.pid, SIGTERM);
    expect_success(process_finish(&next));
}

TEST(a_bad_request_is_refused_with_its_cause_and_changes_nothing)
{
    static const struct {
        int code;
        const char *method, *target, *body, *cause;
    } cases[] = {
        {404, "GET", "/api/nothing", NULL, "/openapi.json"},
        {405, "GET", "/api/match", NULL, "POST"},
        {400, "GET", "/api/records", NULL, "needs id="},
        {400, "GET", "/api/records?id=1%00", NULL, "UTF-8"},
        {400, "GET", "/api/search?q=%ff", NULL, "UTF-8"},
        {400, "GET", "/api/clusters?limit=501", NULL, "from 1 to 500"},
        {400, "GET", "/api/clusters?sort=age", NULL, "size or doubt"},
        {400, "GET", "/api/explanation?a=1&b=1", NULL, "two records"},
        {400, "POST", "/api/match", "{'values':", "line 1, column 10"},
        {400, "POST", "/api/match", "{'name':'x'}", "values"},
        {400, "POST", "/api/match", "{'values':{'nmae':'x'}}", "name"},
        {400, "POST", "/api/match", "{'values':{'name':['x']}}", "must be text"},
        {400, "POST", "/api/match", "{}", "either"},
        {400, "POST", "/api/match", "{'values':{},'limit':0}", "from 1 to 1,000"},
        {400, "POST", "/api/match", "{'values':{},'threshold':2}", "from 0 to 1"},
        {400, "POST", "/api/match", "{'values':{},'treshold':0}", "did you mean \"threshold\"?"},
        {400, "POST", "/api/match", "{'values':{},'limit':'3'}", "limit is text, and must be a whole number"},
        {400, "POST", "/api/match", "[]", "the body is a list, and must be an object"},
        {400, "POST", "/api/match", "{'records':[{'values':{}},{}]}", "records[1] lacks \"values\""},
        {400, "POST", "/api/match", "{values:1}", "in double quotes"},
        {400, "POST", "/api/match", "{'values':{},'values':{}}", "same member twice"},
        {400, "POST", "/api/match?limit=3", "{'values':{}}", "takes no query parameter \"limit\""},
        {400, "POST", "/api/learn", "{'now':true}", "takes no body"},
        {400, "GET", "/api/search?q=a&limt=3", NULL, "did you mean \"limit\"?"},
        {400, "GET", "/api/search?q=a&q=b", NULL, "twice"},
        {400, "GET", "/healthz?x=1", NULL, "leave it out"},
        {400, "POST", "/api/records", "{'records':[]}", "1 to 10,000"},
        {400, "POST", "/api/records", "{'records':[{'values':{}},{'id':'','values':{}}]}", "empty"},
        {400, "POST", "/api/records", "{'records':[{'id':'2','values':{}},{'id':'2','values':{}}]}", "twice"},
        {400, "POST", "/api/records", "{'records':[{'id':'2','values':{'id':'3'}}]}", "differs"},
        {400, "POST", "/api/records", "{'records':[{'values':{'name':'a\\u0000b'}}]}", "not JSON"},
        {400, "POST", "/api/records/delete", "{'ids':['1',2]}", "must be text"},
        {400, "POST", "/api/decisions", "{'decisions':[{'id_a':'1','id_b':'2','decision':'yes'}]}", "unsure"},
        {400, "POST", "/api/audit", "{'count':0}", "from 1 to"},
    };
    struct api api = serve_one();
    api_settle(&api);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(
            pick(api_expect(&api, cases[i].code, cases[i].method, cases[i].target, cases[i].body), "error"),
            cases[i].cause);
    struct buffer words = {0};
    for (int i = 0; i < 70000; i++)
        buffer_format(&words, "w%d ", i);
    json_t *put = api_post(&api, "/api/records",
                           test_format("{'records':[{'values':{'name':'%s'}}]}", test_keep_text(&words)));
    assert_contains(pick(put, "records.0.reason"), "65,535 terms");
    ck_assert_str_eq(pick(api_get(&api, "/api/status"), "records"), "1");
    live_stop(&api.process);
}

TEST(a_body_past_the_limit_is_refused)
{
    struct api api = serve_one();
    const char *start = test_format("Host: localhost\r\nAuthorization: Bearer %s\r\n", api.token);
    /* No byte of this body is ever sent, so the refusal has not waited for it. */
    struct response stated =
        send_with(&api, "POST /api/match", test_format("%sContent-Length: 1048577\r\n", start));
    ck_assert_int_eq(stated.code, 413);
    assert_contains(stated.body, "1048576 bytes");
    const char *largest = test_format("%-1048576s", "{\"values\":{\"name\":\"x\"}}");
    ck_assert_int_eq(api_send(&api, "POST", "/api/match", largest).code, 200);
    ck_assert_int_eq(
        api_send_raw(&api, test_format("POST /api/match HTTP/1.1\r\n%sConnection: close\r\n"
                                       "Transfer-Encoding: chunked\r\n\r\n100001\r\n%s \r\n0\r\n\r\n",
                                       start, largest))
            .code,
        413);
    live_stop(&api.process);
}

TEST(an_address_or_headers_past_the_limit_are_refused)
{
    struct api api = serve_one();
    ck_assert_int_eq(
        send_with(&api, "GET /healthz", test_format("Host: localhost\r\nX: %016000d\r\n", 0)).code, 200);
    ck_assert_int_eq(
        send_with(&api, "GET /healthz", test_format("Host: localhost\r\nX: %033000d\r\n", 0)).code, 431);
    ck_assert_int_eq(send_with(&api, test_format("GET /healthz?%033000d", 0), "Host: localhost\r\n").code,
                     414);
    live_stop(&api.process);
}

TEST(a_silent_client_is_dropped_and_one_that_waits_for_its_answer_is_not)
{
    write_text("one.csv", "id,name\n1,Ana Paz\n");
    struct api api = api_start("one.csv", "--idle-timeout", "1");
    api_settle(&api);
    kill(api.process.pid, SIGSTOP);
    int waiting = api_connect(&api);
    ck_assert_int_gt(write(waiting, match_request(&api), strlen(match_request(&api))), 0);
    /* One after the other, so that the first client has waited for twice the limit. */
    char line[sizeof "HTTP/1.1 200"] = "";
    for (size_t sent = 0; sent <= 8; sent += 8) {
        int silent = api_connect(&api);
        ck_assert_int_eq(write(silent, "GET /hea", sent), (ssize_t)sent);
        ck_assert_int_eq(read(silent, line, 1), 0);
    }
    kill(api.process.pid, SIGCONT);
    ck_assert_int_gt(read(waiting, line, sizeof line - 1), 0);
    ck_assert_str_eq(line, "HTTP/1.1 200");
    live_stop(&api.process);
}

TEST(idle_clients_give_way_to_a_new_one)
{
    struct api api = serve_one();
    int idle[CLIENTS_MOST + 10];
    for (size_t i = 0; i < COUNT_OF(idle); i++) {
        idle[i] = api_connect(&api);
        if (i % 2)
            ck_assert_int_eq(write(idle[i], "GET /hea", 8), 8);
    }
    api_get(&api, "/healthz");
    /* The server took them in order, so the first was dropped before that answer, and not by the clock. */
    ck_assert_int_eq(poll(&(struct pollfd){.fd = idle[0], .events = POLLIN}, 1, 0), 1);
    ck_assert_int_eq(poll(&(struct pollfd){.fd = idle[COUNT_OF(idle) - 1], .events = POLLIN}, 1, 0), 0);
    live_stop(&api.process);
}

TEST(health_fails_while_the_supervisor_is_stopped_and_busy_clients_are_limited)
{
    struct api api = serve_one();
    api_settle(&api);
    kill(api.process.pid, SIGSTOP);
    const char *request = match_request(&api);
    struct pollfd clients[CLIENTS_MOST_BUSY + 1];
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        clients[i] = (struct pollfd){.fd = api_connect(&api), .events = POLLIN};
        ck_assert_int_gt(write(clients[i].fd, request, strlen(request)), 0);
    }
    ck_assert_int_eq(poll(clients, COUNT_OF(clients), -1), 1);
    assert_contains(pick(api_expect(&api, 503, "GET", "/api/status", NULL), "error"), "128 requests");
    assert_contains(pick(api_expect(&api, 503, "GET", "/healthz", NULL), "error"), "supervisor");
    kill(api.process.pid, SIGCONT);
    size_t answered = 0;
    for (size_t i = 0; i < COUNT_OF(clients); i++) {
        char line[sizeof "HTTP/1.1 200"] = "";
        ck_assert_int_gt(read(clients[i].fd, line, sizeof line - 1), 0);
        answered += !strcmp(line, "HTTP/1.1 200");
    }
    ck_assert_uint_eq(answered, CLIENTS_MOST_BUSY);
    live_stop(&api.process);
}
