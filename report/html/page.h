/* report.html: one file with no script and nothing to fetch, drawn from report.json and the examples alone.
 */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* `examples` is what examples_fetch gave, or NULL to leave them out. */
void page_write(FILE *out, const json_t *report, const json_t *examples);
