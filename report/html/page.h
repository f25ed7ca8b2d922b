/* report.html: one file with no script and nothing to fetch, drawn from report.json and the examples alone.
 */
#pragma once

#include <jansson.h>
#include <stdio.h>

/* `examples` comes from examples_fetch. `profile` is the report's profile with sample values added. Either
 * may be NULL, and the page then shows none of that content. */
void page_write(FILE *out, const json_t *report, const json_t *examples, const json_t *profile);
