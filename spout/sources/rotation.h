/* Finding what has become of a followed file that was renamed, or copied and cut short, as by logrotate. */
#pragma once

#include "spout/source.h"

/* Looks beside `path` for a file whose name starts alike, and whose text begins with all that was read before
 * `position`. It may be gzipped. Returns its path, for the caller to free, if it has rows after that;
 * otherwise NULL. It warns of rows that it may not have reached. */
char *rotation_find_rest(const char *path, const struct reading *reading, struct position position);
