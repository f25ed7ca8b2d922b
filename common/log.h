/* Messages to the user, on standard error. Each is one line, written in one piece so that processes do
 * not interleave. Control characters are escaped: a file name cannot drive the terminal. */
#pragma once

#include "common/error.h"

void log_info(const char *format, ...) PRINTF_LIKE(1);
void log_warning(const char *format, ...) PRINTF_LIKE(1);
void log_error(const char *format, ...) PRINTF_LIKE(1);
