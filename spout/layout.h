/* Inputs need not have the same columns. A state's schema has those of all its inputs, in the order in which
 * they first came, and a record is empty in the ones that its input lacks. Before that, the spout's `map`
 * renames an input's columns, or joins several into one. */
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

/* Whether a bound input names the field itself, as JSON Lines may yet do for any. */
bool layout_has(const struct input *input, uint32_t field);

/* Points `fields` at a row's values. Those that were joined live in `joined`. */
void layout_read(const struct input *input, const struct schema *schema, const struct row *row,
                 const char **fields, struct buffer *joined);
