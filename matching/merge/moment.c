#include "matching/merge/moment.h"

#include <math.h>
#include <stdlib.h>
#include <strings.h>
#include <time.h>

#include "matching/values/date.h"

/* Seconds since midnight in UTC, for "14:05", "2:05:09.5 PM" or "14:05:09-03:00" anywhere in the text. */
static double read_time(const char *text)
{
    const char *hour_text = strchr(text, ':');
    if (!hour_text)
        return 0;
    for (int digits = 0; digits < 2 && hour_text > text && is_digit(hour_text[-1]); digits++)
        hour_text--;
    char *at;
    double hour = strtod(hour_text, &at), minute = *at == ':' ? strtod(at + 1, &at) : 0;
    double second = *at == ':' ? strtod(at + 1, &at) : 0;
    at += strspn(at, " ");
    bool is_afternoon = !strncasecmp(at, "pm", 2);
    if (is_afternoon || !strncasecmp(at, "am", 2))
        hour = fmod(hour, 12) + 12 * is_afternoon;
    struct tm zone = {0};
    const char *offset = strpbrk(at, "+-");
    return (hour * 60 + minute) * 60 + second -
           (offset && strptime(offset, "%z", &zone) ? (double)zone.tm_gmtoff : 0);
}

double moment_read(const char *text, bool month_first)
{
    char *end;
    double moment = strtod(text, &end);
    struct date date;
    if (end == text || *end) {
        if (!date_read(text, month_first, &date) || date_is_filler(date))
            return -INFINITY;
        struct tm day = {.tm_year = (int)date.year - 1900,
                         .tm_mon = date.month ? (int)date.month - 1 : 0,
                         .tm_mday = date.day ? (int)date.day : 1};
        moment = (double)timegm(&day) + read_time(text);
    }
    return isfinite(moment) ? moment : -INFINITY;
}
