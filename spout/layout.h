/* Inputs need not have the same columns. A state's schema has those of all its inputs, in the order in which
 * they first came, and a record is empty in the ones that its input lacks. Before that, the spout's `map`
 * renames an input's columns, or joins several into one. A named source's id column and time column are
 * renamed too, to be the state's. */
#pragma once

#include "spout/source.h"

/* Fills in a zeroed schema with the columns of `stored`, which may be NULL, and then those that the inputs
 * add. The roles are those that the settings give. With `compares`, it fails if no column is evidence. */
int layouts_unite(const struct schema *stored, const struct input *inputs, size_t count,
                  const struct spout_settings *settings, bool compares, struct schema *schema,
                  struct error *error);

/* Notes where the input has the schema's id and fields. It fails if the input has any other column. */
int layout_bind(struct input *input, const struct schema *schema, struct error *error);
void layout_unbind(struct input *input);

/* The name of the input's column that is called much like `name` once `map` has been applied, for the caller
 * to free, and its place in the table. NULL if there is none, or if it is joined from several. */
char *layout_find_column(const struct input *input, const char *name, uint32_t *column);

/* Appends a row's id, without any prefix. A broken row gives what stands where the id should. */
void layout_append_id(const struct input *input, const struct row *row, struct buffer *id);

/* Whether a bound input names the field itself, as JSON Lines may yet do for any. */
bool layout_has(const struct input *input, uint32_t field);

/* Points `fields` at a row's values. Those that were joined live in `joined`. */
void layout_read(const struct input *input, const struct schema *schema, const struct row *row,
                 const char **fields, struct buffer *joined);
