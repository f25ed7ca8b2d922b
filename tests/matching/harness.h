/* A matcher in the test's own process. */
#pragma once

#include "matching/matcher/matcher.h"

/* `columns` is such as "name=full_name,born". A column without a role gets an inferred one. There is one
 * matcher at a time, and it is in its warm-up. */
struct matcher *harness_open(const char *columns, enum entity entity);
void harness_close(void);

/* Adds a record whose values have bars between them. Its candidates are those that the matcher finds, and
 * `candidate` unless that is NO_RECORD. */
void harness_add(const char *values, uint32_t candidate);

uint32_t harness_fact(const char *name);
