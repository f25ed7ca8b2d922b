/* Reads an input in this process, and tells what came of it. */
#pragma once

#include "formats/reading.h"
#include "tests/support/test.h"

struct bytes {
    const char *at;
    size_t size;
};

#define BYTES(literal)                                                                                       \
    {                                                                                                        \
        literal, sizeof(literal) - 1                                                                         \
    }

static inline struct bytes bytes_of(const char *text)
{
    return (struct bytes){text, strlen(text)};
}

/* These live to the end of the test. */
struct bytes bytes_encoded(const char *text, const char *encoding);
struct bytes bytes_gzipped(struct bytes bytes);
const char *text_repeated(const char *text, size_t times);

/* A line for the columns and one for each row, with "|" between cells; "!LINE: PROBLEM" for a bad row; and
 * "!ERROR" for a refusal. `options` are the spout's, as "separator=tab no_header=true", or NULL. */
const char *transcript_of_file(struct bytes bytes, const char *options);

/* The same, for a file that is read as a command other than `run` would. */
const char *transcript_with(struct bytes bytes, const struct reading *reading);

/* The same, and fails the test unless a pipe gives the same as a file. */
const char *transcript(struct bytes bytes, const char *options);
