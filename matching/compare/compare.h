/* Compares two records: for each fact, a level of agreement and how common the thing agreed on is. */
#pragma once

#include "matching/compare/comparer.h"

/* The three must outlive it. The facts must not change, and the counts only between one later record and the
 * next. */
void comparer_open(struct comparer *comparer, const struct facts *facts, const struct words *words,
                   const struct counts *counts);
void comparer_close(struct comparer *comparer);

/* Set the later record first. Much is worked out once for it, however many earlier ones it meets. Both must
 * stay where they are while they are compared. */
void comparer_set_later(struct comparer *comparer, packed_record record, bool is_counted);
void comparer_set_earlier(struct comparer *comparer, packed_record record);

/* Fills in an agreement for each fact. That of the lead is left missing, since it takes the other candidates.
 */
void comparer_compare(struct comparer *comparer, struct agreement *agreements);

/* What the comparer does for a type without `compare_records`: the missing and the equal cases, and for the
 * rest `compare`. */
struct agreement compare_values(struct field field,
                                struct agreement (*compare)(struct field field, struct cell a,
                                                            struct cell b));

/* For a fact whose value is a set of words, such as phones: the closest agreement of any two members. */
struct agreement compare_sets(struct field field, struct cell a, struct cell b,
                              struct agreement (*compare)(struct field field, struct cell a, struct cell b));
