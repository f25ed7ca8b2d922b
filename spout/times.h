/* Durations and points in time as people write them, in whole seconds. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/error.h"

#define DAY_SECONDS 86400

/* Of "45s", "30m", "12h", "90d" or "2w". It is 0 for NULL and for any other text. */
int64_t times_read_duration(const char *text);
/* For an option that takes a duration, or "never". */
int times_check_duration(const char *text, struct error *error);

/* Seconds since 1970, from an ISO 8601 date with or without a time, which is in UTC unless it has a zone; or
 * from a Unix time in seconds (10 digits) or milliseconds (13). */
bool times_read_instant(const char *text, int64_t *seconds);

/* By more than a day, which allows for times that leave out their zone. */
bool times_is_in_the_future(double seconds);
