#include "tests/support/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/base/file.h"
#include "tests/support/test.h"

struct process process_start(const char *const *words)
{
    static int started;
    struct process process = {.err_path = test_format("stderr-%d.txt", started++)};
    int in[2] = {-1, -1}, out[2] = {-1, -1};
    int err = open(process.err_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    ck_assert(err >= 0 && !pipe2(in, O_CLOEXEC) && !pipe2(out, O_CLOEXEC));
    signal(SIGPIPE, SIG_IGN);
    process.pid = fork();
    ck_assert_int_ge(process.pid, 0);
    if (!process.pid) {
        prctl(PR_SET_PDEATHSIG, SIGKILL);
        signal(SIGPIPE, SIG_DFL);
        setpgid(0, 0);
        dup2(in[0], STDIN_FILENO);
        dup2(out[1], STDOUT_FILENO);
        dup2(err, STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        perror(words[0]);
        _exit(127);
    }
    close(in[0]);
    close(out[1]);
    close(err);
    process.in = fdopen(in[1], "w");
    process.out = fdopen(out[0], "r");
    return process;
}

char *process_read_line(struct process *process)
{
    char *line = NULL;
    size_t capacity = 0;
    bool got = getline(&line, &capacity, process->out) > 0;
    test_keep(line);
    ck_assert_msg(got, "the output ended early: %.2000s", read_text(process->err_path));
    return line;
}

void process_write(struct process *process, const char *text)
{
    ck_assert(!file_write_all(fileno(process->in), text, strlen(text)));
}

void process_await_message(const struct process *process, const char *text)
{
    for (bool said = false; !said; usleep(POLL_MICROSECONDS)) {
        bool was_running = process_is_running(process->pid);
        struct buffer messages = {0};
        file_read(process->err_path, SIZE_MAX, &messages, &test_error);
        said = strstr(buffer_text(&messages), text);
        ck_assert_msg(said || was_running, "it ended without saying \"%s\": %.2000s", text, messages.bytes);
        buffer_free(&messages);
    }
}

/* The start of a file in /proc; empty if the process has gone. */
static char *proc_text(pid_t pid, const char *name, char *text, size_t size)
{
    snprintf(text, size, "/proc/%d/%s", pid, name);
    int descriptor = open(text, O_RDONLY | O_CLOEXEC);
    ssize_t got = descriptor < 0 ? 0 : read(descriptor, text, size - 1);
    if (descriptor >= 0)
        close(descriptor);
    text[got < 0 ? 0 : got] = '\0';
    return text;
}

bool process_is_running(pid_t pid)
{
    char status[256];
    return *proc_text(pid, "status", status, sizeof status) && !strstr(status, "State:\tZ");
}

size_t process_children(pid_t parent, pid_t children[MOST_CHILDREN])
{
    char name[64], list[1024], *at = list;
    snprintf(name, sizeof name, "task/%d/children", parent);
    size_t count = 0;
    for (proc_text(parent, name, list, sizeof list); *at && count < MOST_CHILDREN; at++)
        children[count++] = (pid_t)strtol(at, &at, 10);
    return count;
}

pid_t process_await_child(pid_t parent, const char *title)
{
    for (;; usleep(POLL_MICROSECONDS)) {
        pid_t children[MOST_CHILDREN];
        char command_line[256];
        ck_assert_msg(process_is_running(parent), "it ended with no child called %s", title);
        for (size_t i = 0, count = process_children(parent, children); i < count; i++)
            if (strstr(proc_text(children[i], "cmdline", command_line, sizeof command_line), title))
                return children[i];
    }
}

void process_await_end(pid_t pid)
{
    while (process_is_running(pid))
        usleep(POLL_MICROSECONDS);
}

void process_kill_family(struct process *process)
{
    pid_t children[MOST_CHILDREN];
    kill(process->pid, SIGSTOP);
    size_t count = process_children(process->pid, children);
    for (size_t i = 0; i < count; i++)
        kill(children[i], SIGKILL);
    for (size_t i = 0; i < count; i++)
        process_await_end(children[i]);
    kill(process->pid, SIGKILL);
    process_finish(process);
}

struct outcome process_finish(struct process *process)
{
    if (process->in)
        fclose(process->in);
    struct buffer out = {0};
    for (size_t got; (got = fread(buffer_reserve(&out, 4096), 1, 4096, process->out));)
        out.size += got;
    fclose(process->out);
    int status = 0;
    ck_assert_int_eq(waitpid(process->pid, &status, 0), process->pid);
    struct outcome outcome = {
        .status = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status),
        .out = test_keep_text(&out),
        .err = read_text(process->err_path),
    };
    assert_lacks(outcome.err, "Sanitizer");
    assert_lacks(outcome.err, "runtime error:");
    return outcome;
}

struct outcome process_run(const char *input, const char *const *words)
{
    struct process process = process_start(words);
    /* A process of its own feeds the input, so that neither pipe can fill up and stall the other. */
    pid_t feeder = input ? fork() : -1;
    if (!feeder)
        _exit(file_write_all(fileno(process.in), input, strlen(input)) != 0);
    struct outcome outcome = process_finish(&process);
    if (feeder > 0)
        waitpid(feeder, NULL, 0);
    return outcome;
}

struct outcome expect_success(struct outcome outcome)
{
    ck_assert_msg(outcome.status == 0, "exit status %d: %.2000s", outcome.status, outcome.err);
    return outcome;
}

char *process_output(const char *const *words)
{
    return expect_success(process_run(NULL, words)).out;
}
