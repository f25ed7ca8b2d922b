/* Choosing a topology and overriding its settings from the command line. */
#pragma once

#include "runtime/topology/topology.h"

/* A command's settings struct begins with this, so that the macros' offsets hold. */
struct topology_flags {
    char *topology;
    struct text_list sets; /* KEY=VALUE, in the order typed */
};

#define SETS_OFFSET offsetof(struct topology_flags, sets)

/* Entries of an option table. A SETTING_FLAG stands for --set KEY=VALUE, and a SWITCH_FLAG for --set
 * KEY=true. */
// clang-format off
#define SETTING_FLAG(flag, key, value, text) \
    {flag, OPTION_TEXT, SETS_OFFSET, .value_name = (value), .help = (text), .sets = (key)}
#define SWITCH_FLAG(flag, key, text) {flag, OPTION_BOOL, SETS_OFFSET, .help = (text), .sets = (key)}
#define TOPOLOGY_FLAG \
    {"topology", OPTION_TEXT, offsetof(struct topology_flags, topology), .value_name = "NAME|FILE", \
     .help = "a shipped topology (doppel check --list shows them) or a YAML file"}
#define VERBOSE_FLAG SWITCH_FLAG("verbose", "verbose", "end the summary with each node's tuples and counters")
#define SHARDS_FLAG \
    SETTING_FLAG("shards", "shards", "N", "divide the records, and so the memory, among N sets of bolts")
#define THREADS_FLAG \
    SETTING_FLAG("threads", "threads", "N", "search and compare on N threads; by default, one for each core")
#define SET_FLAG \
    {"set", OPTION_REPEATED, SETS_OFFSET, .value_name = "KEY=VALUE", \
     .help = "override any setting that doppel check shows, such as batch_size=512 or prefix.parallelism=2"}
// clang-format on

int topology_flags_apply(const struct topology_flags *flags, struct topology *topology, struct error *error);

/* Loads the topology that the flags name, and applies them. Free it even after a failure. */
int topology_flags_load(const struct topology_flags *flags, struct topology *topology, struct error *error);

/* The inputs to read: the command's operands if it has any, which then replace the list in the topology, and
 * otherwise that list. */
struct text_list *topology_flags_name_inputs(const struct topology *topology,
                                             const struct text_list *operands);

/* Whether it has a file or a stream to read. */
bool topology_flags_has_inputs(const struct topology *topology);

/* The topology's score bolt, or NULL after a usage error. */
const struct node *topology_flags_require_score(const struct topology *topology, struct error *error);
