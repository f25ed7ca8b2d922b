/* Result files that an earlier command left in the folder, and this one does not write. They would pass for
 * today's, and keep the records that have been erased since. So that no file of the user's is taken for one,
 * the folder has a list of doppel's, in .doppel.json:
 *
 *     {"files": ["pairs.csv", ...], "removals": how many records and rejected rows the state had lost by
 * then} */
#pragma once

#include "report/sections.h"

/* Call it once the report has its counts of rows. `known` has the name of every result file there is, and
 * `written` those of this command. It removes the stale files, and writes the new list. */
int stale_files_remove(const struct results *results, const struct text_list *known,
                       const struct text_list *written, struct error *error);
