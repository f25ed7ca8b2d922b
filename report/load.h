/* Reads what the sections need of the state. It goes over the records once, since a run waits for that at its
 * end, and hands each to the files of merged records on the way. */
#pragma once

#include "report/sections.h"

/* Fills in the members that `struct results` lists as loaded. */
int results_load(struct results *results, struct error *error);
