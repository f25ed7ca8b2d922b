/* An id that is joined from several columns, as by --id tenant+id.
 *
 * The schema's id is then called "tenant+id", and its parts stay fields, which are no evidence. Their values
 * stand with colons between them, as in "1:7". A colon or a backslash within a value gets a backslash before
 * it, so that different values never give the same id. */
#pragma once

#include "common/tuples/schema.h"

/* Appends a part's value to an id, after a colon unless it is the first. */
void joined_id_append(struct buffer *id, const char *value, bool is_first);

/* The fields that the schema's id is joined from; none if it is one column. The caller frees the result. */
u32_array joined_id_fields(const struct schema *schema);
