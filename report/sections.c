#include "report/sections.h"

// clang-format off
const struct section *const sections[] = {
    &rows_section,
    &pairs_section,
    &clusters_section,
    &model_section,
    &cpf_section,
    NULL,
};
// clang-format on
