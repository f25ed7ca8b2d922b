/* The types that a topology may name. Each list ends with NULL. */
#pragma once

#include "common/bolt.h"
#include "common/sink.h"

extern const struct bolt_type *const bolt_types[];
extern const struct sink_type *const sink_types[];
