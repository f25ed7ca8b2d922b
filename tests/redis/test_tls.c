/* A real Redis that speaks TLS, and one that is part of a Redis Cluster. */
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/own_redis.h"
#include "tests/support/test.h"

#define ROWS "id,name,city\n1,Ana Paz,Natal\n2,ana paz,natal\n"
#define FEED(url) doppel_with_input(ROWS, "run", "-", "--topology", "jaccard", "--redis", url)
#define LOGIN "?cacert=server.pem&cert=client.pem&key=client.key"

/* NAME.pem, which is its own authority, and NAME.key. */
static void make_certificate(const char *name, const char *hosts)
{
    process_output(WORDS("openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:P-256",
                         "-nodes", "-subj", test_format("/CN=%s", name), "-addext",
                         test_format("subjectAltName=%s", hosts), "-keyout", test_format("%s.key", name),
                         "-out", test_format("%s.pem", name)));
}

/* Returns its port. It asks for a client's certificate if `asks_for_one` is "yes". */
static const char *start_tls_redis(const char *hosts, const char *asks_for_one)
{
    const char *port = free_port();
    make_certificate("server", hosts);
    make_certificate("client", "DNS:client");
    own_redis_start(WORDS("--tls-port", port, "--tls-cert-file", "server.pem", "--tls-key-file", "server.key",
                          "--tls-ca-cert-file", "client.pem", "--tls-auth-clients", asks_for_one));
    return port;
}

TEST(a_state_over_tls_gives_the_results_of_a_private_one)
{
    const char *url = test_format("rediss://127.0.0.1:%s/2" LOGIN, start_tls_redis("IP:127.0.0.1", "yes"));
    doppel_ok("generate", "--originals", "1500", "--duplicates", "500", "--out", "people.csv");
    doppel_ok("run", "people.csv", "--topology", "jaccard", "--out", "expected");
    doppel_ok("run", "people.csv", "--topology", "jaccard", "--redis", url);
    ck_assert_str_eq(redis_cli("-n", "2", "LLEN", "jaccard:records"), "2000\n");
    doppel_ok("report", "--redis", url, "--name", "jaccard", "--csv", "--out", "again");
    ck_assert_uint_gt(count_lines(read_text("expected/pairs.csv")), 100);
    ck_assert(!strcmp(read_text("again/pairs.csv"), read_text("expected/pairs.csv")));
}

TEST(a_live_stream_is_read_over_tls_and_its_state_stays_claimed)
{
    const char *url = test_format("rediss://localhost:%s" LOGIN, start_tls_redis("DNS:localhost", "yes"));
    struct process run = doppel_start("run", "--topology", "jaccard", "--redis", url, "--events", "--set",
                                      "spout.stream=people", "--columns", "id,name");
    redis_cli("XADD", "people", "*", "id", "1", "name", "Ana Paz");
    redis_cli("XADD", "people", "*", "id", "2", "name", "ana paz");
    assert_contains(process_read_line(&run), "\"id_a\":\"1\",\"id_b\":\"2\"");
    assert_contains(FEED(url).err, "another doppel is writing");

    redis_cli("CLIENT", "KILL", "TYPE", "pubsub");
    process_await_message(&run, "lost the connection to Redis");
    redis_cli("XADD", "people", "*", "id", "3", "name", "paz ana");
    while (!strstr(process_read_line(&run), "\"id_b\":\"3\""))
        continue;
    kill(run.pid, SIGTERM);
    expect_success(process_finish(&run));
}

TEST(without_cacert_the_systems_authorities_decide)
{
    const char *url = test_format("rediss://localhost:%s", start_tls_redis("DNS:localhost", "no"));
    assert_contains(FEED(url).err, "is refused: self-signed certificate");
    setenv("SSL_CERT_FILE", "server.pem", true);
    expect_success(FEED(url));
}

static const struct {
    const char *hosts, *start, *query, *complaint;
    int status;
} mistakes[] = {
    {"DNS:db.example", "rediss://localhost", LOGIN, "hostname mismatch; give the host as", 2},
    {"DNS:localhost", "rediss://127.0.0.1", LOGIN, "IP address mismatch", 2},
    {"DNS:localhost", "rediss://localhost", "?cacert=client.pem", "is refused", 2},
    {"DNS:localhost", "rediss://localhost", "?cacert=none.pem", "cacert, none.pem, cannot be used", 2},
    {"DNS:localhost", "rediss://localhost", "?cert=client.pem&key=server.key", "key, server.key, cannot", 2},
    {"DNS:localhost", "rediss://localhost", "?cacert=server.pem", "cert=FILE&key=FILE", 1},
    {"DNS:localhost", "redis://localhost", "", "write rediss://", 1},
};

TEST_EACH(a_mistake_with_tls_is_named_and_nothing_is_stored, COUNT_OF(mistakes))
{
    const char *port = start_tls_redis(mistakes[_i].hosts, "yes");
    struct outcome outcome = FEED(test_format("%s:%s%s", mistakes[_i].start, port, mistakes[_i].query));
    assert_contains(outcome.err, mistakes[_i].complaint);
    ck_assert_int_eq(outcome.status, mistakes[_i].status);
    ck_assert_str_eq(redis_cli("DBSIZE"), "0\n");
}

TEST(a_policy_that_evicts_only_keys_with_a_lifetime_is_accepted)
{
    expect_success(FEED(own_redis_start(WORDS("--maxmemory-policy", "volatile-lru")).url));
    assert_lacks(redis_cli("INFO", "keyspace"), "keys=0");
    assert_contains(redis_cli("INFO", "keyspace"), "expires=0");
}

TEST(a_redis_cluster_is_explained)
{
    const char *url = own_redis_start(WORDS("--cluster-enabled", "yes", "--cluster-port", free_port())).url;
    struct outcome outcome = FEED(url);
    assert_contains(outcome.err, "it is part of a Redis Cluster");
    ck_assert_int_eq(outcome.status, 2);
    redis_cli("CLUSTER", "ADDSLOTSRANGE", "0", "16383");
    while (!strstr(redis_cli("CLUSTER", "INFO"), "cluster_state:ok"))
        usleep(POLL_MICROSECONDS);
    assert_contains(FEED(url).err, "it is part of a Redis Cluster");
    assert_contains(FEED(test_format("%s?db=1", url)).err, "it is part of a Redis Cluster");
}
