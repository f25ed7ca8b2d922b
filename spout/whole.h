/* Reading an input to its end in one process, for the commands that run no topology. */
#pragma once

#include "common/tuples/batch.h"
#include "common/tuples/schema.h"
#include "spout/settings.h"

/* Fills in a zeroed schema, and visits the records that a topology would get from these files, a batch at a
 * time: PART_RECORDS, and PART_TERMS if `parts` has its bit. Rejected rows are left out, with a warning;
 * under `strict` the first is a failure. */
typedef void batch_visitor(void *context, const struct batch *batch);
int whole_each_batch(const struct text_list *paths, const struct spout_settings *settings, unsigned parts,
                     struct schema *schema, batch_visitor *visit, void *context, struct error *error);
