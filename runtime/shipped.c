#include "runtime/shipped.h"

#include "common/embed.h"

EMBED(dedup_yaml, "topology.yaml");
EMBED(jaccard_yaml, "topologies/jaccard.yaml");
EMBED(vaccination_yaml, "topologies/vaccination.yaml");
EMBED(rijoin_yaml, "topologies/rijoin.yaml");
EMBED(rijoin_plus_yaml, "topologies/rijoin-plus.yaml");

// clang-format off
const struct shipped_topology shipped_topologies[] = {
    {"dedup", dedup_yaml},
    {"jaccard", jaccard_yaml},
    {"vaccination", vaccination_yaml},
    {"rijoin", rijoin_yaml},
    {"rijoin-plus", rijoin_plus_yaml},
    {0},
};
// clang-format on
