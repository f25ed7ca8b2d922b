/* The flags that name a stored state. */
#pragma once

#include "runtime/supervisor/stored.h"

/* Entries of an option table, for a `struct stored_flags` at offset `at` in the command's settings. */
// clang-format off
#define STORED_FLAGS(at) \
    {"state", OPTION_TEXT, (at) + offsetof(struct stored_flags, state), .value_name = "DIR", \
     .help = "the state's folder"}, \
    {"redis", OPTION_TEXT, (at) + offsetof(struct stored_flags, redis), .value_name = "URL", \
     .help = "or the Redis that holds it"}, \
    {"name", OPTION_TEXT, (at) + offsetof(struct stored_flags, name), .value_name = "NAME", \
     .help = "its name, where there are several"}
// clang-format on
