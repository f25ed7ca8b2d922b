/* What the post's screen says, in each language. */
#pragma once

#include "cpf/day.h"
#include "cpf/number.h"

/* A phrase that ends in a space has a value after it. */
struct phrases {
    struct day_text (*date)(uint32_t day);
    const char *data_of, *checking_dose, *nobody_has_dose, *how_to;
    const char *stale, *days_old, *clock_behind;
    const char *absent, *maybe, *present, *doses, *invalid;
    const char *reasons[CPF_READING_COUNT]; /* NULL where cpf_reason() will do */
    const char *unreadable;
};

/* Portuguese if the environment's locale is, whether or not that locale is installed; otherwise English. */
const struct phrases *phrases_for_locale(void);
