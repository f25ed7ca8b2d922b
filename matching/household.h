/* Relatives share a surname, an address and a phone, which together outweigh any difference. They give
 * themselves away in bulk: among the pairs that look alike, those with different birth dates also differ in
 * certain other columns, in which the rest agree. Typing errors do not go together like that. */
#pragma once

#include "matching/sample.h"

/* Marks the model's personal columns, if the candidates show any. */
void households_find(struct model *model, const struct roster *roster, const struct sample *candidates);
