#include "tests/support/own_redis.h"

#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/un.h>
#include <unistd.h>

#include "tests/support/test.h"

struct own_redis own_redis_start(const char *const *settings)
{
    const char *folder = test_keep(realpath(".", NULL));
    const char *words[32] = {"redis-server",
                             "--port",
                             "0",
                             "--bind",
                             "127.0.0.1",
                             "--unixsocket",
                             test_format("%s/redis.sock", folder),
                             "--save",
                             "",
                             "--appendonly",
                             "yes",
                             "--appendfsync",
                             "no",
                             "--logfile",
                             "/dev/stderr"};
    for (size_t count = 0; settings && *settings; count++)
        if (!words[count])
            words[count] = *settings++;
    struct own_redis redis = {process_start(words), test_format("unix://%s/redis.sock", folder)};
    process_await_message(&redis.process, "eady to accept connections");
    return redis;
}

void own_redis_kill(struct own_redis *redis)
{
    kill(redis->process.pid, SIGKILL);
    process_finish(&redis->process);
}

const char *free_port(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    int listener = socket(AF_INET, SOCK_STREAM, 0);
    ck_assert(!bind(listener, (struct sockaddr *)&address, size) &&
              !getsockname(listener, (struct sockaddr *)&address, &size));
    close(listener);
    return test_format("%d", ntohs(address.sin_port));
}

int unix_socket(const char *path, bool listens)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s", path);
    int end = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listens)
        ck_assert(!bind(end, (struct sockaddr *)&address, sizeof address) && !listen(end, SOMAXCONN));
    else
        ck_assert(!connect(end, (struct sockaddr *)&address, sizeof address));
    return end;
}
