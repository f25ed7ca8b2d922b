/* When a record was written, from the column of --newest. */
#pragma once

#include <stdbool.h>

/* A number that grows with time: for a date, with any time and zone after it, the seconds since 1970. A bare
 * number, such as a version or a count of seconds, stands for itself. Anything else is -INFINITY. */
double moment_read(const char *text, bool month_first);
