#include "matching/profile/infer_profile.h"

#include "matching/profile/fillers.h"
#include "matching/profile/roles.h"

void infer_profile(struct profile *profile, const struct raw_values *rows, uint32_t all_rows,
                   const struct words *words)
{
    struct table_stats stats;
    table_stats_open(&stats, rows, all_rows, profile->column_count, words);
    roles_infer(profile, rows, &stats, words);
    fillers_find(profile, &stats, words);
    table_stats_close(&stats);
}
