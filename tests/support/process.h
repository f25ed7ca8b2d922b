/* Running real programs from a test. Whatever a test starts dies with it. */
#pragma once

#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

#undef TEST_STARTS_PROCESSES
#define TEST_STARTS_PROCESSES true

struct outcome {
    int status; /* the exit status, or 128 and the signal */
    char *out, *err;
};

/* A running program. Its standard error goes to a file, so it never blocks on that. */
struct process {
    pid_t pid;
    FILE *in, *out;
    const char *err_path;
};

/* `words` ends with NULL; the first is looked up in PATH. */
struct process process_start(const char *const *words);
/* Closes its input, reads the rest of its output, and waits for it. A sanitizer's report fails the test. */
struct outcome process_finish(struct process *process);
/* Waits for the next line of its output, and fails the test if there is none. */
char *process_read_line(struct process *process);

void process_write(struct process *process, const char *text);
/* Waits until its standard error holds `text`. */
void process_await_message(const struct process *process, const char *text);

/* How often a test looks at something that gives no event to wait on. */
#define POLL_MICROSECONDS 3000
#define MOST_CHILDREN 64

bool process_is_running(pid_t pid);
void process_await_end(pid_t pid);
size_t process_children(pid_t parent, pid_t children[MOST_CHILDREN]);
/* Waits for a child whose command line holds `title`. */
pid_t process_await_child(pid_t parent, const char *title);
/* kill -9 of the process and all its children, with no chance for any to tidy up. */
void process_kill_family(struct process *process);

/* `input` is its standard input, or NULL for none. */
struct outcome process_run(const char *input, const char *const *words);
/* Fails the test unless the exit status is 0. */
struct outcome expect_success(struct outcome outcome);
/* What a program that must succeed prints. */
char *process_output(const char *const *words);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define doppel_start(...) process_start(WORDS(program_path(), __VA_ARGS__))
#define doppel_with_input(input, ...) process_run(input, WORDS(program_path(), __VA_ARGS__))
#define doppel(...) doppel_with_input(NULL, __VA_ARGS__)
#define doppel_ok(...) expect_success(doppel(__VA_ARGS__))
