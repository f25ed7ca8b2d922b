/* Every type of bolt. A topology can use those that runtime/topology/catalogue.c lists. */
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

/* The published algorithms, in published/. */
extern const struct bolt_type rijoin_blocking_bolt;
extern const struct bolt_type rijoin_pairs_bolt;
extern const struct bolt_type rijoin_length_bolt;
extern const struct bolt_type rijoin_prefix_bolt;
extern const struct bolt_type rijoin_plus_blocking_bolt;
extern const struct bolt_type rijoin_plus_pairs_bolt;
extern const struct bolt_type rijoin_plus_prefix_bolt;
extern const struct bolt_type rijoin_plus_suffix_bolt;
