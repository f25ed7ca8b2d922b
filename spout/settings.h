/* The spout as a node of the topology: its options. */
#pragma once

#include "common/bolt.h"

enum repeated_id {
    REPEATED_ID_REJECT,
    REPEATED_ID_UPDATE
};

/* The words of the reading options. The first of each leaves the choice to the input's first rows. */
enum format {
    FORMAT_AUTO,
    FORMAT_CSV,
    FORMAT_JSON_LINES
};
extern const char *const quoting_choices[]; /* "auto", and then each `enum quoting` */

/* What overrides the guesses about an input's form. Zeroed, it overrides none. */
struct reading {
    enum format format;
    char *encoding, *separator;
    int quoting_choice;
    uint64_t header_line;
    bool no_header, pad_rows;
    struct text_list columns;
};

enum term_kind {
    TERMS_WORDS,
    TERMS_QGRAMS
};

struct spout_settings {
    struct text_list inputs;
    char *id, *truth;
    struct text_list ignore, missing;
    bool prefix_ids;
    enum repeated_id on_repeated_id;
    struct text_list delete_when;
    bool follow, reread;
    char *stream, *stream_url, *group, *consumer;
    struct reading reading;
    bool strict;
    enum term_kind terms;
    uint64_t q;
    bool qualify_terms;
};

/* They have options like a bolt, but no functions: the runtime drives them through spout.h. The stream spout
 * is the file spout with a Redis Stream as its last input. */
extern const struct bolt_type file_spout, stream_spout;
