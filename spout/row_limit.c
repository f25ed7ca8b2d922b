#include "spout/row_limit.h"

#include <ctype.h>
#include <string.h>

#include "common/text/text.h"

/* Whether the count is within the limit; -1 if the text is no limit. */
static int allows(const char *limit, uint64_t count, uint64_t out_of)
{
    uint64_t most;
    if (text_to_u64(limit, &most))
        return count <= most;
    /* "2.5%" is 25 in 1000. Whole numbers keep a share that is exactly at the limit within it. */
    uint64_t part = 0, whole = 100;
    const char *at = limit, *point = strchr(limit, '.');
    for (; (isdigit((unsigned char)*at) || at == point) && at - limit < 12; at++) {
        part = at == point ? part : 10 * part + (uint64_t)(*at - '0');
        whole *= point && at > point ? 10 : 1;
    }
    if (at - limit == (point != NULL) || strcmp(at, "%") || part > whole)
        return -1;
    return (unsigned __int128)count * whole <= (unsigned __int128)out_of * part;
}

bool row_limit_allows(const char *limit, uint64_t count, uint64_t out_of)
{
    return allows(limit, count, out_of) > 0;
}

int row_limit_check(const char *limit, struct error *error)
{
    if (allows(limit, 0, 0) >= 0)
        return 0;
    return error_set(error, STATUS_USAGE,
                     "\"%s\" is not a limit; give a number of rows, such as 20, or a share, such as 0.5%%",
                     limit);
}

int rejects_enforce(const char *limit, struct row_tally tally, const char *folder, struct error *error)
{
    if (!limit || !*limit || row_limit_allows(limit, tally.rejected, tally.rows))
        return 0;
    return error_set(
        error, STATUS_USAGE,
        "rejected rows: %s of %s, and --max-rejects allows %s; %s/rejects.csv has the reasons, so "
        "mend those rows and run again",
        text_grouped(tally.rejected).text, text_grouped(tally.rows).text, limit, folder);
}
