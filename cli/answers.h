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

/* Applies an array of {"id_a","id_b","decision"}: either all of them, or none. If one decision is refused,
 * `*refused` is its index and the error gives the reason. Otherwise `*refused` is SIZE_MAX. */
int answers_apply(const struct stored_flags *flags, const char *by, json_t *decisions, size_t *refused,
                  struct error *error);

/* Prints these members of each object as CSV, under a header. `columns` ends with NULL. */
void answers_print(const json_t *rows, const char *const *columns, FILE *out);
