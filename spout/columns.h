/* From an input's header and the spout's options to a schema. */
#pragma once

#include "spout/source.h"

/* As schema_find, or failing that the one column whose name differs only in accents and punctuation. */
uint32_t columns_find(const struct text_list *names, const char *name);

/* Adds the names in a value of `map`, such as "first+last", unless one of the columns is called just that. */
void columns_split_parts(const struct text_list *columns, const char *parts, struct text_list *names);

/* For an id such as "Tenant+ID": that name with its parts spelt as the columns are, for the caller to free.
 * NULL if it is a column's own name, or if a part is no column. */
char *columns_spell_joined_id(const struct text_list *columns, const char *id);

/* The names that make a column the id, whatever it holds. It ends with NULL. */
extern const char *const columns_usual_ids[];

/* The column called `chosen`; or with NULL, one that has a usual name for an id, or SCHEMA_NONE. */
int columns_find_id(const struct table *table, const char *chosen, uint32_t *column, struct error *error);

/* Fills in a zeroed schema. */
int columns_assign_roles(const struct table *table, const struct spout_settings *settings,
                         struct schema *schema, struct error *error);
/* The same, for records that are to be compared: it fails if no column is evidence. */
int columns_make_schema(const struct table *table, const struct spout_settings *settings,
                        struct schema *schema, struct error *error);

/* Of one of the schema's columns: "the id", "the truth", "ignored" or "evidence". */
const char *columns_role(const struct schema *schema, const char *name);

/* Fails unless `wanted` gives every column the role that it has in `stored`. */
int columns_check_roles(const struct schema *wanted, const struct schema *stored, struct error *error);

/* The field that `delete_when` names, or SCHEMA_NONE. `settings` may be those of a named source. */
int columns_find_deletion_field(const struct schema *schema, const struct spout_settings *settings,
                                uint32_t *field, struct error *error);
