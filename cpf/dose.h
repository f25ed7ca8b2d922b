/* Doses of a vaccine, under one name however they are spelt. The names are stored: they must never change. */
#pragma once

#include <stdbool.h>

#define DOSE_NAME_BYTES 64

struct dose {
    char name[DOSE_NAME_BYTES]; /* "1", "2", "booster 1", "single"; empty if there is none */
    bool familiar;              /* it has a number or a word known to name a dose */
};

/* "1ª Dose", "1a dose", "D1", "primeira" and "01" are all "1". Words that are not known are kept, without
 * case or accents, so that two different doses never become one. */
struct dose dose_read(const char *text);
