#include "tests/support/live.h"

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
