/* What the user can tell the score bolt. */
#pragma once

#include "common/base/option.h"
#include "matching/profile/overrides.h"
#include "matching/words.h"

extern const struct option score_options[];

struct score_settings {
    double threshold;
    uint64_t warm_up;
    char *model, *words;
    struct overrides overrides;
};

/* Adds each NAME.txt of the folder to the word list of that name. */
int score_read_word_lists(struct words *words, const char *folder, struct error *error);
