/* The types that a topology may name. Both lists end with NULL. */
#pragma once

#include "common/bolt.h"

extern const struct bolt_type *const spout_types[];
extern const struct bolt_type *const bolt_types[];
