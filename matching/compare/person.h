/* Comparing what is known of people. Each function takes two cells that are there and are not equal. */
#pragma once

#include "matching/compare/level.h"

struct agreement compare_given_names(struct field field, struct cell a, struct cell b);
struct agreement compare_family_names(struct field field, struct cell a, struct cell b);
struct agreement compare_middle_names(struct field field, struct cell a, struct cell b);
struct agreement compare_births(struct field field, struct cell a, struct cell b);

/* These take sets, and give the closest agreement of any two members. */
struct agreement compare_emails(struct field field, struct cell a, struct cell b);
struct agreement compare_phones(struct field field, struct cell a, struct cell b);

/* Mends the agreements of a name whose parts stand in another order, or are split in another place. `a`, `b`
 * and `agreements` are whole records'. */
void compare_name_orders(struct field field, const struct cell *a, const struct cell *b,
                         struct agreement *agreements);

/* Whether the two differ only as "Müller" does from "Mueller". */
bool differ_by_umlauts(struct cell a, struct cell b);

/* Call it last. Of the names that still differ, it marks those that may be one name, badly written. */
void compare_garbled_names(struct field field, const struct cell *a, const struct cell *b,
                           struct agreement *agreements);

/* The same mailbox at two providers says nothing more where it only spells the name. */
void compare_mailboxes_with_names(const struct facts *facts, const struct cell *a, const struct cell *b,
                                  struct agreement *agreements);
