/* Takes a full name apart as the matcher reads it, but keeps its spelling: "de Souza, José" gives "José" and
 * "de Souza". */
#pragma once

#include "matching/records/normalizer.h"

/* `name` is a value of the column `whole`. Appends to `texts` what belongs in each of the columns `parts`.
 * Returns false if the name's words cannot be shared out, as where a script has no spaces. */
bool name_parts_split(struct normalizer *normalizer, uint32_t whole, const char *name, const u32_array *parts,
                      struct buffer *texts);
