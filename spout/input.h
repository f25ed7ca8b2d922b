/* The catalogue of sources, and the opening of a run's inputs. */
#pragma once

#include "spout/source.h"

typedef ARRAY(struct input) input_array;

/* The types that a topology may give its spout: `file`, and one for each named source. It ends with NULL. */
const struct bolt_type *const *spout_types(void);

/* The spout of the source that `option` names the input of, as `topic` does; or NULL. */
const struct bolt_type *spout_type_reading(const char *option, size_t length);

/* Opens the paths in `inputs`, and after them the source that the spout's type names, if any. On a pipe this
 * waits for the header, and with `full` for its end. Close the inputs even after a failure. */
int inputs_open(input_array *inputs, const struct bolt_type *spout, struct source_context context,
                struct error *error);
void inputs_close(input_array *inputs);
