/* A rule of same_if_equal or apart_if_different names a column, or several that are joined into one value:
 * "last_name+birth_date". A record has that value only if it has each of the parts. */
#pragma once

#include "common/tuples/record.h"
#include "common/tuples/schema.h"

/* Appends the rule's fields. A column whose own name has a plus is taken whole. */
int rule_find_fields(const struct schema *schema, const char *rule, u32_array *fields, struct error *error);

/* A hash of the record's value in those fields, or 0 if it has none. It is blind to case, accents,
 * punctuation and the spelling of a date. */
uint64_t rule_hash_value(const struct schema *schema, const u32_array *fields, const struct record *record,
                         struct buffer *scratch);
