/* A question for the running topology, one at a time, in the shared status. The supervisor posts it, the
 * spout sends it down the graph as a batch, and the committer answers when that batch reaches it. After a
 * restart the spout finds the question still open, and sends it again. */
#pragma once

#include <stdatomic.h>

#include "spout/decide.h"
#include "spout/put.h"

#define QUESTION_MOST_BYTES (1 << 20)
#define QUESTION_MOST_IDS 10000
#define QUESTION_MOST_LOOK_UPS 64
#define QUESTION_MOST_MATCHES 1000 /* for each record that is looked up */

enum question {
    QUESTION_MATCH,  /* records to look up, as in PART_RECORDS, each for another asker */
    QUESTION_PUT,    /* records to store, as in PART_RECORDS */
    QUESTION_FORGET, /* ids, each with a NUL after it */
    QUESTION_DECIDE, /* decisions, packed as spout/decide.h says, but in `file` */
    QUESTION_AUDIT,  /* an audit to store, as JSON with a NUL after it */
    QUESTION_LEARN,  /* nothing */
};

struct question_slot {
    _Atomic uint64_t asked, answered; /* counts; a question is open while they differ */
    _Atomic uint64_t changes;         /* how many of those answered were no matches */
    enum question question;
    size_t askers; /* more than one only of a match */
    size_t size;
    char text[QUESTION_MOST_BYTES];
    int file;         /* in memory. It stands in for `text` where there is no limit to the size. */
    uint64_t dropped; /* the state's, when the audit was drawn */

    uint64_t batch;                     /* that carried it */
    bool found[QUESTION_MOST_IDS];      /* for each id to forget */
    struct put puts[QUESTION_MOST_IDS]; /* for each record to store */
    struct decided decided;             /* of an audit, only the refusal */
    size_t match_count;
    /* Each asker's best, best first. `later` says whose, from 0. */
    struct match matches[QUESTION_MOST_LOOK_UPS * QUESTION_MOST_MATCHES];
};
