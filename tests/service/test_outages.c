/* The user's Redis stays up, and will not serve for a while. */
#include <poll.h>
#include <signal.h>
#include <sys/socket.h>
#include <unistd.h>

#include "common/base/file.h"
#include "tests/support/corpus.h"
#include "tests/support/live.h"
#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define PATIENT "-", "--topology", "jaccard", "--set", "redis_patience=200", "--set", "restarts=1"

static void finish_with_third_record(struct process *process)
{
    expect_success(process_finish(process));
    ck_assert_str_eq(ids_of_pairs("out/pairs.csv"), "1,2\n1,3\n2,3\n");
}

/* The commands that begin and end each outage, and what Redis answers meanwhile. */
static const char *const outages[][3] = {
    {"REPLICAOF 127.0.0.1 $0", "REPLICAOF NO ONE", "READONLY"},
    {"CONFIG SET replica-serve-stale-data no\nREPLICAOF 127.0.0.1 $0", "REPLICAOF NO ONE", "MASTERDOWN"},
    {"CONFIG SET min-replicas-to-write 1", "CONFIG SET min-replicas-to-write 0", "NOREPLICAS"},
};

static void tell_redis(const char *commands)
{
    process_output(
        WORDS("sh", "-c", test_format("echo \"%s\" | redis-cli -s redis.sock", commands), free_port()));
}

TEST_EACH(a_failover_is_a_pause, COUNT_OF(outages))
{
    struct process process = live_start(PATIENT, "--redis", own_redis_start(NULL).url);
    live_first_pair(&process);
    tell_redis(outages[_i][0]);
    process_write(&process, "3,ana paz\n");
    process_await_message(&process, "waiting up to 200 s");
    assert_contains(read_text(process.err_path), outages[_i][2]);
    tell_redis(outages[_i][1]);
    finish_with_third_record(&process);
}

/* With room for three, the supervisor's two connections get in, and its children's do not. */
TEST_EACH(too_many_clients_are_a_pause, 2)
{
    struct process process = live_start(PATIENT, "--redis", own_redis_start(NULL).url);
    live_first_pair(&process);
    struct process admin = process_start(WORDS("redis-cli", "-s", "redis.sock"));
    process_write(&admin, _i ? "CONFIG SET maxclients 3\n" : "CONFIG SET maxclients 1\n");
    process_read_line(&admin);
    kill(process_await_child(process.pid, "doppel: committer"), SIGKILL);
    process_write(&process, "3,ana paz\n");
    for (int refusals = 0; refusals < (_i ? 3 : 1); usleep(POLL_MICROSECONDS)) {
        ck_assert_msg(process_is_running(process.pid), "%s", read_text(process.err_path));
        refusals = (int)count_lines(read_text(process.err_path)) - 1;
    }
    process_write(&admin, "CONFIG SET maxclients 100\n");
    finish_with_third_record(&process);
    process_finish(&admin);
}

#define MOST_LINKS 64

/* Passes connections from relay.sock on to Redis. When doppel's end closes, Redis's stays open, as it does
 * when a network loses the goodbye. With `resets`, it closes once Redis sends something, as a live host's
 * reply makes it. SIGUSR1 closes all of doppel's ends. */
static _Noreturn void be_relay(int listener, bool resets)
{
    struct pollfd ends[2 * MOST_LINKS + 1] = {{listener, POLLIN, 0}};
    size_t count = 1;
    for (char bytes[1 << 16];;) {
        bool cuts = poll(ends, count, -1) < 0;
        for (size_t i = 1; i < count; i++) {
            bool is_doppels = i % 2;
            if (ends[i].fd < 0 || !(cuts ? is_doppels : ends[i].revents))
                continue;
            int other = ends[is_doppels ? i + 1 : i - 1].fd;
            ssize_t got = cuts ? 0 : read(ends[i].fd, bytes, sizeof bytes);
            if (got > 0 && other >= 0)
                file_write_all(other, bytes, (size_t)got);
            if (got <= 0 || (other < 0 && resets)) {
                close(ends[i].fd);
                ends[i].fd = -1;
            }
        }
        if (!cuts && ends[0].revents && count < COUNT_OF(ends)) {
            ends[count++] = (struct pollfd){accept(listener, NULL, NULL), POLLIN, 0};
            ends[count++] = (struct pollfd){unix_socket("redis.sock", false), POLLIN, 0};
        }
    }
}

static void interrupt(int signal_number)
{
    (void)signal_number;
}

static pid_t start_relay(bool resets)
{
    own_redis_start(NULL);
    int listener = unix_socket("relay.sock", true);
    signal(SIGUSR1, interrupt);
    pid_t relay = fork();
    if (!relay)
        be_relay(listener, resets);
    close(listener);
    return relay;
}

TEST(after_a_half_open_connection_it_does_not_refuse_itself)
{
    pid_t relay = start_relay(false);
    struct process process = live_start(PATIENT, "--redis", "unix://relay.sock");
    live_first_pair(&process);
    for (; !strstr(read_text(process.err_path), "lost the connection"); usleep(POLL_MICROSECONDS))
        if (!strstr(redis_cli("PUBSUB", "CHANNELS"), ":run:2"))
            kill(relay, SIGUSR1);
    process_write(&process, "3,ana paz\n");
    await_event(&process, "\"id_b\":\"3\"");
    assert_contains(redis_cli("PUBSUB", "CHANNELS"), ":run:1\n"); /* Redis still has the old claim */
    finish_with_third_record(&process);
    kill(relay, SIGKILL);
}

TEST(the_half_open_connection_of_a_killed_run_does_not_keep_the_next_out)
{
    pid_t relay = start_relay(true);
    struct process process = live_start(PATIENT, "--redis", "unix://relay.sock");
    live_first_pair(&process);
    process_kill_family(&process);
    process = live_start(PATIENT, "--redis", "unix://redis.sock");
    process_write(&process, "id,name\n3,ana paz\n");
    finish_with_third_record(&process);
    kill(relay, SIGKILL);
}
