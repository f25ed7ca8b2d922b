/* The replies to a QUESTION_MATCH. One may list tens of thousands of records, so each match is written as
 * text as soon as its record has been fetched, while Redis is still finding the others. */
#pragma once

#include "runtime/supervisor/run.h"

/* Adds the JSON text of each asker's reply. The question must have been answered. */
int match_replies_write(const struct run *run, struct text_pool *replies, struct error *error);
