/* Where inputs have different columns: says which will be compared with which, and refuses an input that has
 * nothing to compare with the others. It infers the roles as the score bolt will, but from a few rows of each
 * file and of the stored records, and for a pipe from the header alone. */
#pragma once

#include "runtime/supervisor/run_request.h"

/* The inputs are bound to the state's schema, whose first `stored_fields` the stored records have. */
int column_alignment_check(const struct run_request *request, size_t stored_fields, struct error *error);
