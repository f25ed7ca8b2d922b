/* A matcher in the test's own process. */
#pragma once

#include "matching/matcher/matcher.h"

/* `columns` is such as "name=full_name,born". A column without a role gets an inferred one. There is one
 * matcher at a time, and it is in its warm-up. */
struct matcher *harness_open(const char *columns, enum entity entity);
void harness_close(void);

/* Ends the warm-up with a model that has the roles as they are, and no weights. */
void harness_skip_warm_up(void);

/* Adds a record whose values have bars between them. Its candidates are those that the matcher finds, and
 * `candidate` unless that is NO_RECORD. */
void harness_add(const char *values, uint32_t candidate);

uint32_t harness_fact(const char *name);

/* Compares two records. The agreements live until the next call. */
const struct agreement *harness_compare(uint32_t a, uint32_t b);

/* The fact's cell for a row of one column, called x, that has this role. */
const char *harness_read(const char *role, const char *fact, const char *value);

/* Opens it on 250 generated people and 250 duplicates with up to eight changes, and learns a model. */
struct matcher *harness_learn_generated(int seed);
