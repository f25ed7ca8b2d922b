/* Reading report.json in a test. */
#pragma once

#include <jansson.h>

/* The member at a dotted path, such as "run.nodes.2.tuples_in", of FOLDER/report.json; or NULL. It lives to
 * the end of the test. */
const json_t *report_member(const char *folder, const char *path);

/* Fails the test unless that member is a number. */
double report_number(const char *folder, const char *path);
