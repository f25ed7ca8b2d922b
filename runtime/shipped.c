#include "runtime/shipped.h"

/* Defines `symbol` as the file's text. The assembler reads it, so the build needs no generator. */
#define EMBED(symbol, path)                                                                                  \
    __asm__(".pushsection .rodata\n.global " #symbol "\n" #symbol ":\n.incbin \"" path                       \
            "\"\n.byte 0\n.popsection");                                                                     \
    extern const char symbol[] /* NOLINT(bugprone-macro-parentheses) */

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
