#include "tests/support/live.h"

#include <arpa/inet.h>
#include <signal.h>
#include <unistd.h>

#include "tests/support/test.h"

const char *live_name(void)
{
    return test_format("test-%d", getpid());
}

char *await_event(struct process *process, const char *text)
{
    char *event;
    while (!strstr(event = process_read_line(process), text))
        ;
    return event;
}

void live_first_pair(struct process *process)
{
    process_write(process, "id,name\n1,ana paz\n2,ana paz\n");
    await_event(process, "\"id_b\":\"2\"");
}

const char *http_get(const char *port, const char *path)
{
    return process_output(WORDS("curl", "-sS", "--noproxy", "*", "-w", "%{http_code}",
                                test_format("http://127.0.0.1:%s%s", port, path)));
}

void await_page(const char *port, const char *path, const char *text)
{
    while (!strstr(http_get(port, path), text))
        usleep(POLL_MICROSECONDS);
}

struct outcome live_stop(struct process *process)
{
    kill(process->pid, SIGTERM);
    return expect_success(process_finish(process));
}

void await_metric(const char *port, const char *name, int value)
{
    await_page(port, "/metrics", test_format("\ndoppel_%s{topology=\"%s\"} %d\n", name, live_name(), value));
}

int connect_to_port(int port)
{
    const struct sockaddr_in address = {AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}, {0}};
    int server = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    ck_assert_int_eq(connect(server, (const struct sockaddr *)&address, sizeof address), 0);
    return server;
}
