/* The cpf bolt's options, and which columns they select. */
#pragma once

#include "common/base/option.h"
#include "cpf/key.h"

struct cpf_settings {
    char *column, *person, *dose;
    bool by_dose;
    uint64_t capacity, hashes;
    double bits_per_item;
};

extern const struct option cpf_options[];

/* `person` comes out as SCHEMA_NONE if there is nothing to check, and nothing was asked for. */
int cpf_choose_columns(const struct cpf_settings *settings, const struct schema *schema,
                       struct cpf_columns *columns, struct error *error);

/* Fails unless `chosen` makes the same keys as `stored`, the columns of the state's earlier runs. */
int cpf_require_same_columns(struct cpf_columns stored, struct cpf_columns chosen,
                             const struct schema *schema, struct error *error);
