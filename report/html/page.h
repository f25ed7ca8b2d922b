/* report.html: one file with no script and nothing to fetch, drawn from report.json and the examples alone.
 */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* `examples` is what examples_fetch gave, and `portrait` the report's profile with its values. Either is left
 * out if NULL. */
void page_write(FILE *out, const json_t *report, const json_t *examples, const json_t *portrait);
