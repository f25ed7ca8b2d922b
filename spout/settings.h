/* The spout as a node of the topology: its options. */
#pragma once

#include "common/bolt.h"

enum repeated_id {
    REPEATED_ID_REJECT,
    REPEATED_ID_UPDATE
};

struct spout_settings {
    struct text_list inputs;
    char *id, *truth;
    struct text_list ignore, missing;
    bool prefix_ids;
    enum repeated_id on_repeated_id;
};

/* It has options and counters like a bolt, but no functions: the runtime drives it through spout.h. */
extern const struct bolt_type file_spout;
