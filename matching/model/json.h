/* A model as JSON, in a file and in Redis. docs/model.md describes the format. It names columns, and holds
 * none of their values. */
#pragma once

#include "matching/model/model.h"

#define MODEL_MOST_BYTES (256 << 20)

void model_write(const struct model *model, struct buffer *out);

/* Fills in a freshly opened model, whose columns must be the schema's evidence, in any order. It reads every
 * format up to MODEL_FORMAT. `adjust` may change the profile before the facts are laid out, or is NULL. */
typedef void profile_adjuster(struct profile *profile, const void *context);
int model_read(struct model *model, const struct buffer *text, profile_adjuster *adjust, const void *context,
               struct error *error);
