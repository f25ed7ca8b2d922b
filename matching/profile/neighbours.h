/* Roles that a column gets from those beside it, where its header and its values leave it open: small numbers
 * next to a street are house numbers. */
#pragma once

#include "matching/profile/inference.h"

/* Names that the lists do not know are told by their shape, beside a birth, a sex or the other half of a
 * name. */
void neighbours_find_names(struct inference *inference);

/* A second column of names that are there along with the first holds middle names, or someone else's. */
void neighbours_demote_second_names(struct inference *inference);

void neighbours_find_births(struct inference *inference);

void neighbours_find_address_parts(struct inference *inference);

/* Where nothing names the rows, the first varied column of short text does. */
void neighbours_find_label(struct inference *inference);

/* Call it after the births are found: a day of birth beside a street would pass for one. */
void neighbours_find_house_numbers(struct inference *inference);
