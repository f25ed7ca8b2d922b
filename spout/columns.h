/* From an input's header and the spout's options to a schema, and back. */
#pragma once

#include "spout/source.h"

/* The column called `chosen`; or with NULL, one that has a usual name for an id, or SCHEMA_NONE. */
int columns_find_id(const struct table *table, const char *chosen, uint32_t *column, struct error *error);

/* Fills in a zeroed schema. */
int columns_assign_roles(const struct table *table, const struct spout_settings *settings,
                         struct schema *schema, struct error *error);
/* The same, for records that are to be compared: it fails if no column is evidence. */
int columns_make_schema(const struct table *table, const struct spout_settings *settings,
                        struct schema *schema, struct error *error);

/* Finds the schema's columns in an input, by name and in any order, and notes where they are. `owner` says
 * whose the schema is, for the error: "people.csv", "the stored state". */
int columns_bind(struct input *input, const struct schema *schema, const char *owner, struct error *error);

/* Of one of the schema's columns: "the id", "the truth", "ignored" or "evidence". */
const char *columns_role(const struct schema *schema, const char *name);

/* Fails unless `wanted` gives every column the role that it has in `stored`. */
int columns_check_roles(const struct schema *wanted, const struct schema *stored, struct error *error);

/* The field that `delete_when` names, or SCHEMA_NONE. */
int columns_find_deletion_field(const struct schema *schema, const struct spout_settings *settings,
                                uint32_t *field, struct error *error);
