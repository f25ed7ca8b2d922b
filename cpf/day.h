/* Dates, as days from 1970-01-01. */
#pragma once

#include <stdint.h>

#include "common/base/error.h"

/* By the local clock. */
uint32_t day_today(void);

/* Reads the value of --date: "2021-07-15" or "today". NULL leaves `day` as it is. */
int day_parse(const char *text, uint32_t *day, struct error *error);

/* The result lives to the end of the expression that holds the call. */
struct day_text {
    char text[32];
};
/* "2021-07-15" */
struct day_text day_iso(uint32_t day);
/* "15/07/2021" */
struct day_text day_brazilian(uint32_t day);
