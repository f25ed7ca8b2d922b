/* Running real programs from a test. Whatever a test starts dies with it. */
#pragma once

#include <stdio.h>
#include <sys/types.h>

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

/* `input` is its standard input, or NULL for none. */
struct outcome process_run(const char *input, const char *const *words);
/* Fails the test unless the exit status is 0. */
struct outcome expect_success(struct outcome outcome);

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define doppel_start(...) process_start(WORDS(program_path(), __VA_ARGS__))
#define doppel_with_input(input, ...) process_run(input, WORDS(program_path(), __VA_ARGS__))
#define doppel(...) doppel_with_input(NULL, __VA_ARGS__)
#define doppel_ok(...) expect_success(doppel(__VA_ARGS__))
