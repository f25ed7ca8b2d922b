#include "matching/profile/study.h"

#include "matching/profile/fillers.h"
#include "matching/profile/roles.h"

void study_rows(struct profile *profile, const struct rows *rows, const struct words *words)
{
    struct survey survey;
    survey_open(&survey, rows, profile->column_count, words);
    roles_infer(profile, &survey, words);
    fillers_find(profile, &survey);
    survey_close(&survey);
}
