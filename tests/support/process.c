#include "tests/support/process.h"

#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/file.h"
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
        .out = test_keep(memory_copy_text(buffer_text(&out), out.size)),
        .err = read_text(process->err_path),
    };
    buffer_free(&out);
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
