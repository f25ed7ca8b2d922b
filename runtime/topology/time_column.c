#include "runtime/topology/time_column.h"

#include "matching/merge/moment.h"
#include "matching/values/date.h"

struct written_at time_column_read(const char *cell)
{
    enum date_form form = date_read(cell, false, &(struct date){0});
    double day_first = moment_read(cell, false);
    bool starts_with_year = strspn(cell, "0123456789") >= strlen("YYYY");
    return (struct written_at){day_first, starts_with_year ? day_first : moment_read(cell, true),
                               (form == DATE_MONTH_FIRST) - (form == DATE_DAY_FIRST)};
}
