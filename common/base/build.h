#pragma once

/* The version and a checksum of the sources, such as "0.1.0+3735928559". All of a topology's tasks must have
 * the same build, and a snapshot is read only by the build that wrote it. That is because both exchange raw
 * structs, whose layout may change, and because other code may give other scores. */
extern const char this_build[];
