/* What the cpf bolt stores, and how the bolt, the result files and the commands read it back.
 *
 * KEY_CPF is the exact set: each key (see cpf/key.h) to the number of the record that holds it. A
 * record's verdict is not stored, since it follows from that. KEY_CPF_FIGURES has the members of struct
 * cpf_figures. */
#pragma once

#include "cpf/key.h"
#include "redis/store.h"

struct cpf_figures {
    struct cpf_columns columns; /* `person` is SCHEMA_NONE if nothing has been checked */
    uint64_t surely_new, confirmed_repeats, false_positives;
    double predicted_false_positives; /* the sum, over the new keys, of the chance of a false positive */
    uint64_t capacity, filters;       /* the first Bloom filter's capacity; the number of filters */
};

void cpf_figures_write(const struct cpf_figures *figures, struct buffer *writes);
int cpf_figures_read(struct store *store, const struct schema *schema, struct cpf_figures *figures,
                     struct error *error);
/* As cpf_figures_read, but fails if the state has checked nobody. */
int cpf_figures_require(struct store *store, const struct schema *schema, struct cpf_figures *figures,
                        struct error *error);

/* Finds who holds each key, in one round trip: a record's number, or NO_RECORD. */
int cpf_holders_read(struct store *store, const char *const *keys, size_t count, uint32_t *holders,
                     struct error *error);

/* Visits every key with its holder, in no order. While the set is being written, a key may come twice. */
typedef int cpf_holder_visitor(void *context, const char *key, uint32_t holder, struct error *error);
int cpf_holders_each(struct store *store, cpf_holder_visitor *visit, void *context, struct error *error);
