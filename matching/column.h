/* The scorer's columns are the schema's evidence, numbered from 0. Each has a kind, which says what
 * differences between its values are forgiven. */
#pragma once

#include "matching/roster.h"

enum kind {
    KIND_TEXT,  /* names, addresses, titles: typing errors, initials, words added or moved */
    KIND_CODE,  /* numbers, phones, postcodes: typing errors and dropped prefixes */
    KIND_DATE,  /* typing errors, and day and month changing places */
    KIND_EXACT, /* none */
    KIND_COUNT,
};

extern const char *const kind_names[KIND_COUNT];

int kind_parse(const char *name, uint8_t *kind, struct error *error);

/* From the values of the first rows. */
enum kind column_infer_kind(const struct roster *roster, uint32_t column);

static inline const char *column_name(const struct schema *schema, uint32_t column)
{
    return schema->names.items[schema->evidence.items[column]];
}

int column_find(const struct schema *schema, const char *name, uint32_t *column, struct error *error);
