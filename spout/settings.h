/* The spout as a node of the topology: its options. */
#pragma once

#include "common/bolt.h"
#include "formats/reading.h"

enum repeated_id {
    REPEATED_ID_REJECT,
    REPEATED_ID_UPDATE
};

enum term_kind {
    TERMS_WORDS,
    TERMS_QGRAMS
};

struct spout_settings {
    struct text_list inputs;
    char *reference;
    struct text_list map;
    char *id, *truth;
    struct text_list ignore, only, missing, also_missing;
    bool prefix_ids;
    enum repeated_id on_repeated_id;
    struct text_list delete_when;
    char *expire, *expire_column;
    bool follow, reread, readmit;
    struct reading reading;
    bool strict;
    char *max_rejects;
    enum term_kind terms;
    uint64_t q;
    bool qualify_terms;
};

/* It has options like a bolt, but no functions: the runtime drives it through spout.h. The other types of
 * spout are made from this one: see input.h. */
extern const struct bolt_type file_spout;
