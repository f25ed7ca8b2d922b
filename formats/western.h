/* Windows-1252, which is what Excel saves in Western Europe and the Americas, and which takes in Latin-1.
 * Any bytes at all can be read as it, so it is believed only where they then look like those languages. */
#pragma once

#include <stdbool.h>

#include "common/containers/buffer.h"

/* For text that is not UTF-8. False for damaged UTF-8, and for most text in other code pages. */
bool western_is_likely(const char *text, size_t length);

/* Appends, as UTF-8, text that western_is_likely has passed. */
void western_append(struct buffer *out, const char *text, size_t length);
