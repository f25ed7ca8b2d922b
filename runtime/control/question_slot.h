/* A question for the running topology, one at a time, in the shared status. The supervisor posts it, the
 * spout sends it down the graph as a batch, and the committer answers when that batch reaches it. After a
 * restart the spout finds the question still open, and sends it again. */
#pragma once

#include <stdatomic.h>

#include "common/tuples/candidate.h"
#include "spout/decide.h"
#include "spout/put.h"

#define QUESTION_MOST_BYTES (1 << 20)
#define QUESTION_MOST_IDS 10000
#define QUESTION_MOST_LOOK_UPS 1000
#define QUESTION_MOST_MATCHES 64000 /* for all the records that are looked up together */

enum question {
    QUESTION_MATCH,  /* records to look up, as in PART_RECORDS */
    QUESTION_PUT,    /* records to store, as in PART_RECORDS */
    QUESTION_FORGET, /* ids, each with a NUL after it */
    QUESTION_DECIDE, /* decisions, packed as spout/decide.h says, but in `file` */
    QUESTION_AUDIT,  /* an audit to store, as JSON with a NUL after it */
    QUESTION_LEARN,  /* nothing but `learning` */
};

/* What the askers of a QUESTION_MATCH want of each record. */
struct look_up_terms {
    uint32_t limit;
    bool has_threshold; /* then all candidates that reach it are wanted, whether they match or not */
    double threshold;
    bool has_reasons;
    bool is_list; /* the records are all one asker's; otherwise each is another's */
    bool is_for_api;
};

struct question_slot {
    _Atomic uint64_t asked, answered; /* counts; a question is open while they differ */
    _Atomic uint64_t changes;         /* how many of those answered were no matches */
    enum question question;
    size_t askers; /* more than one only of a match */
    size_t look_ups;
    struct look_up_terms terms;
    size_t size;
    char text[QUESTION_MOST_BYTES];
    int file;         /* in memory. It stands in for `text` where there is no limit to the size. */
    uint64_t dropped; /* the state's, when the audit was drawn */
    struct learning learning;

    uint64_t batch;                     /* that carried it */
    bool found[QUESTION_MOST_IDS];      /* for each id to forget */
    struct put puts[QUESTION_MOST_IDS]; /* for each record to store */
    struct decided decided;             /* of an audit, only the refusal */
    size_t match_count;
    /* Each record's best, best first. `later` says whose, from 0. With `has_reasons`, `file` has a text for
     * each, with a NUL after it. */
    struct match matches[QUESTION_MOST_MATCHES];
    size_t reasons_size;
};

/* Replaces the content of `file`. */
int question_slot_fill_file(const struct question_slot *slot, const struct buffer *text, struct error *error);
