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
    char *source; /* the name of the source that `inputs` belong to, or NULL */
    struct text_list inputs;
    char *reference;
    struct text_list map;
    char *id, *truth;
    struct text_list ignore, only, missing, also_missing;
    enum repeated_id on_repeated_id;
    bool prefix_ids, full, strict;
    struct text_list delete_when;
    char *max_deletes;
    char *expire, *expire_column;
    bool follow, reread, readmit;
    struct reading reading;
    char *max_rejects;
    uint64_t q;
    enum term_kind terms;
    bool qualify_terms;
    char *topology_text; /* all the topology's settings, to tell whether any names a column */

    /* The spout's settings head a list that has one more for each named source: see named_sources.h. */
    struct spout_settings *next;
    char *name;                 /* NULL in the spout's own */
    char *newest;               /* the source's time column */
    bool is_declared;           /* by a topology; otherwise only --source has named it */
    bool is_id_recognised;      /* `id` is from id_guess.h, not from the user */
    struct text_list overrides; /* the names of the options that flags have set in it */
};

/* It has options like a bolt, but no functions: the runtime drives it through spout.h. The other types of
 * spout are made from this one: see input.h. */
extern const struct bolt_type file_spout;

int spout_check_source_name(const char *name, struct error *error);
