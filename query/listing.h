/* The decisions and the records of a stored state, by their ids. */
#pragma once

#include "common/tuples/record.h"
#include "redis/state.h"

#define LISTING_TIME_FORMAT "%Y-%m-%dT%H:%M:%SZ"

/* An array of {"id_a","id_b","decision","by","time","purpose"}, oldest first. The time is as in ISO 8601, and
 * the purpose is one of purpose_names. NULL after an error. Unless `values` is NULL, that object gets the
 * values of each record under its id. */
json_t *listing_decisions(struct store *store, const struct state *state, json_t *values,
                          struct error *error);

/* {"id":ID,"values":{COLUMN:VALUE}}, without the truth column. A deleted record's id is empty. */
json_t *listing_describe(const struct schema *schema, const struct record *record);
/* The same for a stored record, or NULL after an error. */
json_t *listing_record(struct store *store, const struct schema *schema, uint32_t record,
                       struct error *error);

/* A question about two such records, which it takes over: {"id_a","id_b","score","values_a","values_b"}. */
json_t *listing_question(json_t *a, json_t *b, double score);
