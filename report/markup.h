/* Writing text into HTML and SVG. */
#pragma once

#include <stdio.h>

/* It stays text, in an element or in a quoted attribute. Control characters become their visible symbols. */
void markup_text(FILE *out, const char *text);
void markup_bytes(FILE *out, const char *text, size_t length);
