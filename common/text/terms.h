/* A term is a maximal run of letters and digits, after case folding and removing accents. */
#pragma once

#include "common/containers/buffer.h"

/* Appends the terms of UTF-8 `text` in order, repeats included, with a space after each.
 * "São-Luís 2ª" gives "sao luis 2a ". Bytes that are not UTF-8 separate terms. */
void terms_append(struct buffer *out, const char *text, size_t length);
