/* --columns names the keys to read from JSON, and a row may lack any of them. So a misspelt name would just
 * give an empty column. It shows by a key of the input that is nearly the same, and is not read. */
#pragma once

#include "common/text/text.h"

/* `name` is one that the rows have lacked so far, and `unread` are their keys that --columns does not name.
 * Fails if one of those differs from it only in case and punctuation, or by one slip of the hand. */
int misspelling_check(const char *name, const struct text_list *unread, struct error *error);

/* For a name that none of the input's first `row_count` rows has had. */
void misspelling_warn(const char *input, const char *name, uint64_t row_count);
