/* A state folder that has no room. A limit on the size of Redis's files stands for the disk, since mounting a
 * small one takes privileges: a write past the limit fails in the same way. */
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "tests/server/api.h"
#include "tests/support/test.h"

static struct api serve_people(void)
{
    signal(SIGXFSZ, SIG_IGN);
    struct buffer text = {0};
    buffer_append_text(&text, "id,name,email\n");
    for (int id = 0; id < 1000; id++)
        buffer_format(&text, "k%d,Given%d Family%d,p%d@mail.example\n", id, id, id, id);
    write_text("people.csv", test_keep_text(&text));
    doppel_ok("run", "people.csv", "--state", "state", "--name", live_name());
    doppel_ok("forget", "k0", "--state", "state"); /* which leaves all the data in the base file */
    struct api api = api_start("--state", "state");
    api_settle(&api);
    return api;
}

static void limit_files(const struct api *api, rlim_t bytes)
{
    pid_t redis = process_await_child(api->process.pid, "redis-server");
    struct rlimit limit;
    ck_assert_int_eq(prlimit(redis, RLIMIT_FSIZE, NULL, &limit), 0);
    limit.rlim_cur = min_size(bytes, limit.rlim_max);
    ck_assert_int_eq(prlimit(redis, RLIMIT_FSIZE, &limit, NULL), 0);
}

TEST_EACH(a_change_that_is_not_in_the_file_is_not_acknowledged, 2)
{
    struct api api = serve_people();
    limit_files(&api, 1);
    if (_i) {
        struct outcome outcome =
            doppel_with_input("id_a,id_b,decision\nk1,k2,same\n", "decide", "-", "--state", "state");
        ck_assert_int_eq(outcome.status, 1);
        assert_contains(outcome.err, "cannot write to its disk");
    } else {
        const char *body = "{'records':[{'id':'new','values':{'name':'Ana Paz'}}]}";
        assert_contains(pick(api_expect(&api, 503, "POST", "/api/records", body), "error"),
                        "cannot write to its disk");
    }
    ck_assert_int_eq(process_finish(&api.process).status, 1);
    assert_contains(doppel_ok("report", "--state", "state").err, "999");
}

static bool is_on_disk(const char *text)
{
    return !process_run(NULL, WORDS("grep", "-rqs", text, "state")).status;
}

TEST(an_erasure_without_room_fails_alone_and_is_made_good_when_there_is_room)
{
    struct api api = serve_people();
    limit_files(&api, 20000); /* enough for a few commits, but not for a copy of the records */
    const char *cause = pick(api_expect(&api, 500, "DELETE", "/api/records?id=k7", NULL), "error");
    assert_contains(cause, "not yet erased from the disk");
    assert_contains(cause, "make room");
    ck_assert(is_on_disk("Family7,"));
    api_post(&api, "/api/records", "{'records':[{'id':'new','values':{'name':'Ana Paz'}}]}");
    limit_files(&api, RLIM_INFINITY);
    live_stop(&api.process);
    ck_assert(!is_on_disk("Family7,"));
    ck_assert(is_on_disk("Ana Paz"));
}
