/* A model as JSON, in a file and in Redis. docs/reference/model.md describes the format. It names columns,
 * and holds none of their values. */
#pragma once

#include "matching/model/model.h"
#include "matching/profile/overrides.h"

#define MODEL_MOST_BYTES (256 << 20)

json_t *model_to_json(const struct model *model);
void model_write(const struct model *model, struct buffer *out);
/* This one adds the large entities. Their hashes are of people's values, so they stay in the state. */
void model_write_for_state(const struct model *model, struct buffer *out);

enum model_source {
    MODEL_FROM_FILE,  /* its columns must be the schema's evidence, in any order */
    MODEL_FROM_STATE, /* the state may have gained columns since; they weigh nothing until the next model */
};

/* Fills in a freshly opened model, from any format up to MODEL_FORMAT. `overrides` are applied to its
 * profile, and may be NULL. */
int model_read(struct model *model, const char *text, enum model_source source,
               const struct overrides *overrides, struct error *error);
