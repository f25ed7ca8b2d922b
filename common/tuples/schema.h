/* The columns of a state's records. A record is its id and a field for each other column. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "common/base/error.h"
#include "common/containers/array.h"
#include "common/text/text.h"

#define SCHEMA_NONE UINT32_MAX

struct schema {
    struct text_list names; /* of the fields, in the input's order */
    char *id_name;          /* NULL when records go by their row numbers */
    uint32_t id_position;   /* the id column's place among the input's columns, or SCHEMA_NONE */
    uint32_t truth;         /* the field that names each record's entity, or SCHEMA_NONE */
    u32_array evidence; /* the fields that may be compared, ascending: all but the truth and the ignored */
    struct text_list missing; /* placeholders that stand for an empty cell */
};

void schema_free(struct schema *schema);

/* The field with this name, or failing that with this name in another case; or SCHEMA_NONE. */
uint32_t schema_find(const struct schema *schema, const char *name);

/* As schema_find, with a usage error that suggests a column. */
int schema_require(const struct schema *schema, const char *name, uint32_t *field, struct error *error);

/* Whether a cell is empty or wholly a placeholder. */
bool schema_is_missing(const struct schema *schema, const char *cell);
