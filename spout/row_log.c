#include "spout/row_log.h"

#include "common/base/clock.h"
#include "common/base/log.h"

#define PERIOD_SECONDS 10
#define MOST_NAMED 5 /* rows in a period */

void row_log_note(struct row_log *log, const struct input *input, const struct row *row, const char *reason)
{
    if (!log->rows)
        log->began_at = clock_seconds();
    if (++log->rows > MOST_NAMED)
        return;
    if (row->place)
        log_warning("%s, %s: row %s: %s", input->table.name, row->place, log->fate, reason);
    else
        log_warning("%s:%llu: row %s: %s", input->table.name, (unsigned long long)row->line, log->fate,
                    reason);
}

void row_log_flush(struct row_log *log, bool is_ending)
{
    if (!log->rows || (!is_ending && clock_seconds() - log->began_at < PERIOD_SECONDS))
        return;
    if (log->rows > MOST_NAMED)
        log_warning("more rows %s: %s; %s", log->fate, text_grouped(log->rows - MOST_NAMED).text,
                    log->way_out);
    log->rows = 0;
}
