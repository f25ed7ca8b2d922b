/* A redis-server of the test's own, standing in for a user's. It dies with the test. */
#pragma once

#include "tests/support/process.h"

struct own_redis {
    struct process process;
    const char *url;
};

/* On the socket redis.sock in the test's folder, with an append-only file there. `settings` are more words
 * for its command line, or NULL. */
struct own_redis own_redis_start(const char *const *settings);
void own_redis_kill(struct own_redis *redis);

/* What redis-cli prints: redis_cli("LLEN", "jaccard:records") is "3\n". */
#define redis_cli(...) process_output(WORDS("redis-cli", "-s", "redis.sock", __VA_ARGS__))

/* A loopback port that was free a moment ago. */
const char *free_port(void);

/* One that listens at `path`, or one that is connected to it. */
int unix_socket(const char *path, bool listens);
