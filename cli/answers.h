/* What `review` and `decide` share: who answers, sending the answers, and printing lists of pairs. */
#pragma once

#include <stdio.h>

#include "cli/stored.h"

#define BY_FLAG(at)                                                                                          \
    {                                                                                                        \
        "by", OPTION_TEXT, (at), .value_name = "NAME", .help = "who decides (default: your login name)"      \
    }

/* Who answers: `given`, which is the value of --by, or the user's name if that is NULL. Returns NULL, with an
 * error, for a name that cannot be stored. */
const char *answers_author(const char *given, struct error *error);

struct applied {
    size_t refused;     /* the index of the decision that was refused, or SIZE_MAX */
    size_t corrections; /* how many new `same` and `different` decisions are corrections */
};

/* Applies an array of decisions (see questions.h): either all of them, or none. If one is refused, the error
 * gives the reason. */
int answers_apply(const struct stored_flags *flags, const char *by, json_t *decisions,
                  struct applied *applied, struct error *error);

/* Those of decide --list. */
extern const char *const answers_listed_columns[];

/* Prints these members of each object as CSV, under a header. `columns` ends with NULL. */
void answers_print(const json_t *rows, const char *const *columns, FILE *out);
