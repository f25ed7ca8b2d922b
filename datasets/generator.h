/* Febrl-style test data with its truth: rec-N-org and every rec-N-dup-K are one person. A record is a
 * function of the settings and its line's number, so the output is the same on every machine, and memory
 * does not grow with it.
 *
 *     struct generator_settings settings = generator_defaults();
 *     settings.originals = 9000;
 *     settings.out = "people.csv";
 *     generator_write(&settings, &error);
 */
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
};

/* generator_options explains each member, and gives the range that it must keep to. */
struct generator_settings {
    uint64_t originals, duplicates, duplicates_per_record;
    uint64_t changes_per_field, changes_per_record;
    uint64_t seed;
    enum distribution distribution;
    enum profile_name profile;
    bool with_cpf;
    const char *tables, *out;
};

extern const struct option generator_options[];

/* Holds nothing that needs freeing. */
struct generator_settings generator_defaults(void);

/* Writes the header and every record to `settings->out`, or to standard output. */
int generator_write(const struct generator_settings *settings, struct error *error);

/* For a caller that wants the lines one at a time, in any order. NULL on failure. */
struct generator *generator_new(const struct generator_settings *settings, struct error *error);
void generator_free(struct generator *generator);

/* These append a line with its line feed. `number` is below originals + duplicates. */
void generator_append_header(const struct generator *generator, struct buffer *out);
void generator_append_record(struct generator *generator, uint32_t number, struct buffer *out);
