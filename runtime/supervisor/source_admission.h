/* What a run must settle about its inputs' sources before their columns can be united with the state's. */
#pragma once

#include "runtime/supervisor/run_request.h"

/* Gives the topology what the state remembers of its named sources, and its time column. Finds the id column
 * of each source that is new. It refuses an input without a source where all the others have had one. */
int source_admission_settle(const struct run_request *request, struct error *error);

/* Call it once the schema has its id column. If a recognised one were remembered as a setting, every later
 * input would have to have it. */
void source_admission_drop_recognised_id(const struct run_request *request);
