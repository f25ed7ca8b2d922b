#include "runtime/topology/shipped.h"

#include <string.h>

#include "common/base/embed.h"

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

const char *shipped_text(const char *name, struct error *error)
{
    for (const struct shipped_topology *shipped = shipped_topologies; shipped->name; shipped++)
        if (!name || !strcmp(shipped->name, name))
            return shipped->text;
    error_format(error, STATUS_USAGE, "\"%s\" is not a shipped topology; doppel check --list shows them",
                 name ? name : "");
    return NULL;
}
