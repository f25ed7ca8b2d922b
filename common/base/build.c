#include "common/base/build.h"

#ifndef DOPPEL_SOURCES /* the Makefile gives it to the compiler, and not to the linters */
#define DOPPEL_SOURCES "unknown"
#endif

const char this_build[] = DOPPEL_VERSION "+" DOPPEL_SOURCES;
