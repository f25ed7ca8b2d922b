/* Two records side by side, for a terminal. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Prints a question of listing_question in `width` columns, with long values wrapped. A line whose values
 * differ has a mark, and with `is_styled`, the words that the other value lacks stand out. */
void side_by_side_print(const json_t *question, int width, bool is_styled, FILE *out);
