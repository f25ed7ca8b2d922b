/* Every type of bolt. A topology can use those that runtime/catalogue.c lists. */
#pragma once

#include "common/bolt.h"

extern const struct bolt_type blocking_bolt;
extern const struct bolt_type pairs_bolt;
extern const struct bolt_type length_bolt;
extern const struct bolt_type prefix_bolt;
extern const struct bolt_type suffix_bolt;
extern const struct bolt_type score_bolt;
extern const struct bolt_type cluster_bolt;
extern const struct bolt_type cpf_bolt;
