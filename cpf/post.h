/* The screen of the clerk who walks the queue at a vaccination post. */
#pragma once

#include <stdint.h>

#include "common/base/error.h"

struct post_settings {
    char *dose;           /* that the queue is for; NULL shows each dose that a person has had */
    uint64_t stale_after; /* a file more days old than this gets a warning */
};

/* Answers each line of standard input on standard output, in the locale's language, until the input ends. A
 * file that cannot be read is an error, and never an answer. */
int post_serve(const char *path, const struct post_settings *settings, struct error *error);
