/* Messages to the user, on standard error. Each is one line, written in one piece so that processes do
 * not interleave. Control characters are escaped: a file name cannot drive the terminal. A message never
 * holds a record's content or a password. */
#pragma once

#include "common/base/error.h"

enum log_format {
    LOG_PLAIN, /* doppel: warning: ... */
    LOG_TEXT,  /* 2026-01-31T08:00:00.000Z warning spout: ... */
    LOG_JSON,  /* {"time":...,"level":...,"component":...,"message":...} */
};

enum log_level {
    LOG_LEVEL_INFO,
    LOG_LEVEL_WARNING,
    LOG_LEVEL_ERROR,
};

/* In the order of the enums, with NULL at the end. */
extern const char *const log_format_names[];
extern const char *const log_level_names[];

/* For this process and those that it forks. */
void log_configure(enum log_format format, enum log_level least);
/* `component` must outlive the logging. */
void log_set_component(const char *component);

void log_info(const char *format, ...) PRINTF_LIKE(1);
void log_warning(const char *format, ...) PRINTF_LIKE(1);
void log_error(const char *format, ...) PRINTF_LIKE(1);
