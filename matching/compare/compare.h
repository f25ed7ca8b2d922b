/* Compares two records: for each fact, a level of agreement and how common the thing agreed on is. */
#pragma once

#include "matching/compare/level.h"

/* Fills in an agreement for each fact. That of FACT_LEAD is left missing, since it takes the other
 * candidates. */
void compare_records(const struct records *records, const struct words *words, uint32_t earlier,
                     uint32_t later, struct agreement *agreements);

/* How alike two things are as a whole, in thousandths. The facts must have FACT_LEAD, which is measured by
 * this. */
uint16_t compare_wholes(const struct records *records, const struct words *words, uint32_t earlier,
                        uint32_t later);
