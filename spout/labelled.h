/* Reading files of records outside a topology, for their ids and their truth. */
#pragma once

#include "common/tuples/truth.h"
#include "spout/whole.h"

/* Adds each record to `ids` and `truth`, which the caller frees even after a failure. `visit`, unless it is
 * NULL, also gets each batch, with its PART_TERMS. */
int labelled_read(const struct text_list *paths, const struct spout_settings *settings, struct text_pool *ids,
                  struct truth *truth, batch_visitor *visit, void *context, struct error *error);
