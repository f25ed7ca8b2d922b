/* Every section of the results, each defined in the file of its name. */
#pragma once

#include "report/results.h"

extern const struct section rows_section;
extern const struct section pairs_section;
extern const struct section clusters_section;
extern const struct section cpf_section;
extern const struct section model_section;
