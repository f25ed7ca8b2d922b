#pragma once

/* The version and a checksum of the sources, such as "0.1.0+3735928559". Frames are structs as they lie in
 * memory, and a score is the same only from the same code, so all of a topology's tasks must have one build,
 * and so must a snapshot and its reader. */
extern const char this_build[];
