/* Every test file includes this. A test registers itself, in a suite named after its file:
 * tests/bolts/test_length.c is `make test SUITE=length`. Each test runs in a process of its own,
 * inside a new empty folder that is removed afterwards. */
#pragma once

#include <check.h>
#include <stdbool.h>
#include <string.h>

#include "common/base/error.h"
#include "common/base/numbers.h"
#include "common/containers/buffer.h"

void test_register(const char *file, const TTest *test, int rounds, bool may_be_limited);

#ifndef TEST_STARTS_PROCESSES /* process.h makes it true */
#define TEST_STARTS_PROCESSES false
#endif

#define TEST_ROUNDS(name, rounds, may_be_limited)                                                            \
    static const TTest *name; /* NOLINT(bugprone-macro-parentheses) */                                       \
    __attribute__((constructor)) static void name##_register(void)                                           \
    {                                                                                                        \
        test_register(__FILE__, name, (int)(rounds), may_be_limited);                                        \
    }                                                                                                        \
    START_TEST(name)

/* Runs `rounds` times, with `_i` counting from 0: for a table of cases, or as a seed. Tests that start
 * processes are slow, so TEST_MOST_ROUNDS in the environment limits them to their first rounds. */
#define TEST_EACH(name, rounds) TEST_ROUNDS(name, rounds, TEST_STARTS_PROCESSES)
/* The same, but never limited: for a table whose cases each reach different code, which the sanitizers must
 * see. */
#define TEST_EVERY_CASE(name, cases) TEST_ROUNDS(name, cases, false)
#define TEST(name) TEST_EACH(name, 1)

#define assert_contains(text, part)                                                                          \
    do {                                                                                                     \
        const char *text_ = (text), *part_ = (part);                                                         \
        ck_assert_msg(strstr(text_, part_), "no \"%s\" in: %.2000s", part_, text_);                          \
    } while (0)

#define assert_lacks(text, part)                                                                             \
    do {                                                                                                     \
        const char *text_ = (text), *part_ = (part);                                                         \
        ck_assert_msg(!strstr(text_, part_), "\"%s\" is in: %.2000s", part_, text_);                         \
    } while (0)

/* For texts too long for Check to show whole: shows the first line that differs. */
void assert_same_lines(const char *found, const char *expected);

/* For calls that take `&test_error`. */
extern struct error test_error;
#define assert_ok(call) ck_assert_msg((call) == 0, "%s: %s", #call, test_error.message)

/* The strings that these return live to the end of the test. */
char *test_keep(char *allocated);
/* Takes the buffer's text, and frees the buffer. */
char *test_keep_text(struct buffer *text);
#define test_format(...) test_keep(memory_format(__VA_ARGS__))
/* A path in the source tree, such as "datasets/sample.csv". */
const char *source_path(const char *relative);
/* The built doppel. */
const char *program_path(void);
char *read_text(const char *path);

void write_bytes(const char *path, const void *bytes, size_t size);
void write_text(const char *path, const char *text);
size_t count_lines(const char *text);
