/* Converts a model of an earlier format to today's. Nothing else knows those formats. */
#pragma once

#include <jansson.h>

/* Changes the JSON in place. What is wrong with it stays wrong, for the reader to report. */
void model_upgrade(json_t *root, json_int_t format);
