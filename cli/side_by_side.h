/* Two records side by side, for a terminal. */
#pragma once

#include <jansson.h>
#include <stdbool.h>
#include <stdio.h>

/* Prints the two records of a review question, `width` columns wide, with long values wrapped. A line whose
 * two values differ gets a mark. With `is_styled`, the words that only one of the values has are highlighted
 * too. */
void side_by_side_print(const json_t *question, int width, bool is_styled, FILE *out);
