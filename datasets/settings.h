/* What the generator is asked to make. */
#pragma once

#include "common/base/option.h"

#define GENERATOR_MOST_DUPLICATES 100 /* of one record */

enum distribution {
    DISTRIBUTION_UNIFORM,
    DISTRIBUTION_POISSON,
    DISTRIBUTION_ZIPF,
};

enum profile_name {
    PROFILE_FEBRL,
    PROFILE_BRAZIL,
    PROFILE_CONTACTS,
};

/* generator_options explains each member, and gives the range that it must keep to. */
struct generator_settings {
    uint64_t originals, duplicates, duplicates_per_record;
    uint64_t changes_per_field, changes_per_record;
    uint64_t seed;
    enum distribution distribution;
    enum profile_name profile;
    bool with_cpf;
    struct text_list extra;
    const char *tables, *out;
};

extern const struct option generator_options[];
