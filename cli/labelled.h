/* Reading files of records outside a topology, for their ids and their truth. */
#pragma once

#include "cli/input_flags.h"
#include "common/tuples/truth.h"
#include "spout/whole.h"

/* Fills in zeroed settings from the flags of input_flags.h. Release them with options_free and the file
 * spout's options, even after a failure. */
int labelled_settings(const struct topology_flags *flags, struct spout_settings *settings,
                      struct error *error);

/* Zeroed, it is empty. */
struct labelled {
    struct schema schema;
    struct text_pool ids; /* by record number */
    struct truth truth;
};

/* `visit`, unless it is NULL, gets each batch with its PART_TERMS. Free the records even after a failure. */
int labelled_read(struct labelled *records, const struct text_list *paths,
                  const struct spout_settings *settings, batch_visitor *visit, void *context,
                  struct error *error);
void labelled_free(struct labelled *records);
