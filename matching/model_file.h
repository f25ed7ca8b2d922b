/* A model as JSON, in a file and in Redis. docs/matching.md describes the format. It names columns, and
 * holds none of their values. */
#pragma once

#include "matching/model.h"
#include "redis/store.h"

#define MODEL_FORMAT 1

void model_write(const struct model *model, const struct schema *schema, struct buffer *out);

/* Both fill in a freshly opened model, whose columns must be the schema's evidence, in any order. */
int model_read_file(struct model *model, const struct schema *schema, const char *path, struct error *error);
int model_read_stored(struct model *model, const struct schema *schema, struct store *store, bool *found,
                      struct error *error);
