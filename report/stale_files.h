/* Result files that an earlier command left in the folder, and this one does not write. They would pass for
 * today's, and keep the records that have been erased since. report.json's "files" says which files are
 * doppel's, so that no file of the user's is taken for one. */
#pragma once

#include "report/sections.h"

/* Call it just before report.json is replaced. `known` has the name of every result file there is, and
 * `written` those of this command. It removes the stale files, and adds "files" to the report. */
int stale_files_remove(const struct results *results, const struct text_list *known,
                       const struct text_list *written, struct error *error);
