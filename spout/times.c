#include "spout/times.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define DIGITS "0123456789"

int64_t times_read_duration(const char *text)
{
    static const char units[] = "smhdw";
    static const int64_t seconds[] = {1, 60, 3600, DAY_SECONDS, 7 * (int64_t)DAY_SECONDS};
    size_t digits = text ? strspn(text, DIGITS) : 0;
    const char *unit =
        digits && digits <= 9 && strlen(text) == digits + 1 ? strchr(units, text[digits]) : NULL;
    return unit ? strtoll(text, NULL, 10) * seconds[unit - units] : 0;
}

int times_check_duration(const char *text, struct error *error)
{
    if (times_read_duration(text) || !strcmp(text, "never"))
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "\"%s\" is not a duration; give a whole number above 0 and one of s, m, h, d or w, such as "
        "90d, or never",
        text);
}

/* Returns what follows the time of day, or NULL. */
static const char *read_time_of_day(const char *text, struct tm *parts)
{
    const char *rest = strptime(text, "%H:%M", parts);
    if (rest && *rest == ':')
        rest = strptime(rest, ":%S", parts);
    if (rest && *rest == '.')
        rest += 1 + strspn(rest + 1, DIGITS);
    return rest && *rest ? strptime(rest, "%z", parts) : rest;
}

bool times_read_instant(const char *text, int64_t *seconds)
{
    size_t digits = strspn(text, DIGITS);
    if (!text[digits]) {
        *seconds = strtoll(text, NULL, 10) / (digits == 13 ? 1000 : 1);
        return digits == 10 || digits == 13;
    }
    struct tm parts = {0};
    const char *rest = digits == 4 ? strptime(text, "%Y-%m-%d", &parts) : NULL;
    struct tm midnight = parts;
    timegm(&midnight); /* which turns 30 February into a day of March */
    if (rest && (*rest == 'T' || *rest == ' '))
        rest = read_time_of_day(rest + 1, &parts);
    bool is_whole = rest && !*rest && midnight.tm_mday == parts.tm_mday;
    int64_t zone = parts.tm_gmtoff;
    *seconds = timegm(&parts) - zone;
    return is_whole;
}

bool times_is_in_the_future(double seconds)
{
    return seconds > (double)(time(NULL) + DAY_SECONDS);
}
