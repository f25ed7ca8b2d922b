#include "cpf/day.h"

#include <string.h>
#include <time.h>

#define DAY_SECONDS 86400

uint32_t day_today(void)
{
    time_t now = time(NULL);
    struct tm local = {0};
    localtime_r(&now, &local);
    return (uint32_t)((now + local.tm_gmtoff) / DAY_SECONDS);
}

int day_parse(const char *text, uint32_t *day, struct error *error)
{
    if (!text)
        return 0;
    if (!strcmp(text, "today")) {
        *day = day_today();
        return 0;
    }
    struct tm date = {0};
    time_t seconds = strptime(text, "%Y-%m-%d", &date) ? timegm(&date) : -1;
    if (seconds < 0 || strcmp(day_iso((uint32_t)(seconds / DAY_SECONDS)).text, text))
        return error_set(error, STATUS_USAGE, "--date takes a date such as 2021-07-15, or today; not \"%s\"",
                         text);
    *day = (uint32_t)(seconds / DAY_SECONDS);
    return 0;
}

static struct tm date_of(uint32_t day)
{
    time_t seconds = (time_t)day * DAY_SECONDS;
    struct tm date = {0};
    gmtime_r(&seconds, &date);
    return date;
}

struct day_text day_iso(uint32_t day)
{
    struct day_text shown = {0};
    struct tm date = date_of(day);
    strftime(shown.text, sizeof shown.text, "%Y-%m-%d", &date);
    return shown;
}

struct day_text day_brazilian(uint32_t day)
{
    struct day_text shown = {0};
    struct tm date = date_of(day);
    strftime(shown.text, sizeof shown.text, "%d/%m/%Y", &date);
    return shown;
}
