#pragma once

#include <stdio.h>

#include "cpf/experiment/gamma.h"

/* Draws rates from 0 to 1 as an SVG histogram, beside what the fitted distribution expects: the paper's
 * Figures 1 and 2 in one. */
void histogram_draw(FILE *out, const char *title, const double *rates, size_t count, struct gamma fitted);
