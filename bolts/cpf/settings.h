/* The cpf bolt's options, and which columns they select. */
#pragma once

#include "bolts/cpf/finder.h"
#include "common/base/option.h"
#include "cpf/key.h"

struct cpf_settings {
    char *column, *person, *dose;
    bool by_dose;
    uint64_t capacity, hashes;
    double bits_per_item;
};

extern const struct option cpf_options[];

/* Goes by the options and the headers. `person` comes out as SCHEMA_NONE if they name no column, and nothing
 * was asked for. */
int cpf_choose_columns(const struct cpf_settings *settings, const struct cpf_finder *finder,
                       struct cpf_columns *columns, struct error *error);

/* For a state that has records. Where the user has named no column of people, `chosen` takes that of the
 * earlier runs. Fails unless it then makes the same keys as `stored`. */
int cpf_keep_stored_columns(const struct cpf_settings *settings, const struct schema *schema,
                            struct cpf_columns stored, struct cpf_columns *chosen, struct error *error);
