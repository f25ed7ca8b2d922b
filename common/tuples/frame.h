/* The readers of a batch's parts trust the sizes that they find there, which makes them fast. So each frame
 * is checked once, as it comes off a wire. */
#pragma once

#include "common/tuples/batch.h"

/* Whether the bytes are a whole number of the part's items. `size` is not 0. */
bool frame_is_whole(enum part part, const char *bytes, size_t size);
