/* Reading an input ahead of the spout, to judge it as a whole. */
#pragma once

#include "spout/source.h"

/* Whether all of its rows are there to be read: it is a file, or a pipe that has been read to its end. */
bool preview_is_whole(const struct input *input);

/* Visits the rows of a file, or those that a pipe has given so far, with a reader of its own. It leaves the
 * warnings to the spout's. A visitor that returns nonzero stops the walk, which returns the same. */
int preview_each_row(const struct input *input, row_visitor *visit, void *context, struct error *error);
