#include "runtime/topology/catalogue.h"

#include "bolts/bolts.h"
#include "runtime/sinks/sinks.h"

// clang-format off
const struct bolt_type *const bolt_types[] = {
    &blocking_bolt,
    &pairs_bolt,
    &length_bolt,
    &prefix_bolt,
    &suffix_bolt,
    &score_bolt,
    &cluster_bolt,
    &cpf_bolt,
    &rijoin_blocking_bolt,
    &rijoin_pairs_bolt,
    &rijoin_length_bolt,
    &rijoin_prefix_bolt,
    &rijoin_plus_blocking_bolt,
    &rijoin_plus_pairs_bolt,
    &rijoin_plus_prefix_bolt,
    &rijoin_plus_suffix_bolt,
    NULL,
};

const struct sink_type *const sink_types[] = {
    &stdout_sink,
    &event_stream_sink,
    &kafka_sink,
    NULL,
};
// clang-format on
