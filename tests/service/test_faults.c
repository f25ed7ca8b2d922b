/* Each kind of process is killed at chosen points of a commit, and the results must be those of a run that
 * was left alone. The test sits between doppel and Redis, which is how it knows where a commit stands. */
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/random.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define EXEC "*1\r\n$4\r\nEXEC\r\n"
#define NEW_EPOCH "$7\r\nHINCRBY\r\n"
#define MOST_LINKS 64
#define COMMITS 20 /* of the sample, in batches of 100 */

enum point {
    POINT_BEFORE_EXEC, /* Redis never gets the transaction's end */
    POINT_AFTER_EXEC,  /* it is applied, and nobody hears so */
    POINT_LATE_EXEC,   /* it reaches Redis only after the topology has started again */
    POINT_COUNT,
};

static const char *const victims[] = {"spout", "blocking", "pairs", "length",    "prefix",    "suffix",
                                      "score", "cluster",  "cpf",   "committer", "everything"};

struct relay {
    struct pollfd ends[2 * MOST_LINKS + 1]; /* doppel's and Redis's in turn, and last the listener */
    struct process doppel;
    const char *victim;
    enum point point;
    uint32_t commits_to_let_through;
    bool has_struck;
    int held_link; /* the connection to Redis that still owes it an EXEC, or -1 */
};

static struct process start_run(const char *name, const char *url)
{
    return process_start(WORDS("sh", "-c", "exec \"$0\" \"$@\" >>$6.events", program_path(), "run",
                               source_path("datasets/sample.csv"), "--redis", url, "--name", name, "--out",
                               name, "--events", "--set", "batch_size=100", "--set", "warm_up=700"));
}

/* Sends the EXEC, and waits until Redis has dealt with it and hung up. */
static void finish_transaction(int redis)
{
    file_write_all(redis, EXEC, strlen(EXEC));
    shutdown(redis, SHUT_WR);
    for (char reply[4096]; read(redis, reply, sizeof reply) > 0;)
        ;
    close(redis);
}

static void strike(struct relay *relay, struct pollfd *link)
{
    if (relay->point == POINT_AFTER_EXEC)
        finish_transaction(link[1].fd);
    else if (relay->point == POINT_LATE_EXEC)
        relay->held_link = link[1].fd;
    else
        close(link[1].fd);
    link[1].fd = -1;
    relay->has_struck = true;
    if (strcmp(relay->victim, "everything")) {
        kill(process_await_child(relay->doppel.pid, test_format("doppel: %s ", relay->victim)), SIGKILL);
        return;
    }
    process_kill_family(&relay->doppel);
    relay->doppel = start_run("faulty", "unix://relay.sock");
}

static void pass_on(struct relay *relay, size_t from)
{
    static char bytes[1 << 20];
    struct pollfd *link = &relay->ends[from & ~(size_t)1];
    ssize_t got = read(relay->ends[from].fd, bytes, sizeof bytes);
    if (got <= 0) {
        close(link[0].fd);
        close(link[1].fd);
        link[0].fd = link[1].fd = -1;
        return;
    }
    size_t size = (size_t)got;
    bool ends_commit = size >= strlen(EXEC) && !memcmp(bytes + size - strlen(EXEC), EXEC, strlen(EXEC));
    bool strikes = ends_commit && !relay->has_struck && !relay->commits_to_let_through--;
    file_write_all(relay->ends[from ^ 1].fd, bytes, size - (strikes ? strlen(EXEC) : 0));
    if (strikes)
        strike(relay, link);
    if (relay->held_link >= 0 && !strikes && memmem(bytes, size, NEW_EPOCH, strlen(NEW_EPOCH))) {
        poll(&(struct pollfd){.fd = link[1].fd, .events = POLLIN}, 1, -1);
        finish_transaction(relay->held_link);
        relay->held_link = -1;
    }
}

static void relay_until_the_end(struct relay *relay)
{
    struct pollfd *ends = relay->ends, *listener = &ends[2 * MOST_LINKS];
    for (size_t i = 0; i < COUNT_OF(relay->ends); i++)
        ends[i] = (struct pollfd){.fd = -1, .events = POLLIN};
    listener->fd = unix_socket("relay.sock", true);
    relay->doppel = start_run("faulty", "unix://relay.sock");
    for (size_t links = 0; process_is_running(relay->doppel.pid);) {
        poll(ends, COUNT_OF(relay->ends), POLL_MICROSECONDS / 1000);
        for (size_t i = 0; i < 2 * links; i++)
            if (ends[i].revents && ends[i].fd >= 0)
                pass_on(relay, i);
        if (listener->revents && links < MOST_LINKS) {
            ends[2 * links].fd = accept4(listener->fd, NULL, NULL, SOCK_CLOEXEC);
            ends[2 * links++ + 1].fd = unix_socket("redis.sock", false);
        }
    }
}

static const char *frequencies_of(const char *name)
{
    return process_output(
        WORDS("sh", "-c", "redis-cli -s redis.sock HGETALL $0:frequencies | paste - - | sort", name));
}

TEST_EACH(a_kill_within_a_commit_changes_no_result, COUNT_OF(victims) * POINT_COUNT)
{
    struct process clean = start_run("clean", own_redis_start(NULL).url);
    expect_success(process_finish(&clean));

    struct relay relay = {.victim = victims[_i / POINT_COUNT],
                          .point = (enum point)(_i % POINT_COUNT),
                          .held_link = -1,
                          .commits_to_let_through =
                              2 + random_below(&(struct random){(uint64_t)_i}, COMMITS - 4)};
    relay_until_the_end(&relay);
    expect_success(process_finish(&relay.doppel));
    ck_assert(relay.has_struck && relay.held_link < 0);

    static const char *const files[] = {"/pairs.csv", "/clusters.csv", "/deduplicated.csv", "/cpf.csv",
                                        "/rejects.csv"};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        assert_same_lines(read_text(test_format("faulty%s", files[i])),
                          read_text(test_format("clean%s", files[i])));
    assert_same_lines(frequencies_of("faulty"), frequencies_of("clean"));
    ck_assert_uint_gt(count_lines(read_text("clean/pairs.csv")), 100);
    /* Only when everything is killed can the last commit's events come twice. */
    const char *once = strcmp(relay.victim, "everything") ? "-s" : "-u";
    assert_same_lines(process_output(WORDS("sort", once, "faulty.events")),
                      process_output(WORDS("sort", once, "clean.events")));
}
