/* The file that `build` and `export` make from an exact set: its name, kind, size and date. */
#pragma once

#include "common/base/option.h"
#include "cpf/set.h"

struct product {
    char *out, *date;
    bool exact;
    uint64_t capacity, hashes;
    double bits_per_item, error_rate;
};

/* For a table of options whose settings have a `struct product product`. */
// clang-format off
#define PRODUCT_OPTIONS(settings) \
    {.name = "out", .type = OPTION_TEXT, .offset = offsetof(settings, product.out), \
     .value_name = "FILE", .help = "the file to write"}, \
    {.name = "exact", .type = OPTION_BOOL, .offset = offsetof(settings, product.exact), \
     .help = "make an exact set, with no false positives, in place of a Bloom filter"}, \
    {.name = "capacity", .type = OPTION_INTEGER, .offset = offsetof(settings, product.capacity), \
     .least = 1, .most = CPF_SET_MOST_CAPACITY, .value_name = "N", \
     .help = "the people to size the filter for (default: as many as there are now)"}, \
    {.name = "bits_per_item", .type = OPTION_REAL, .offset = offsetof(settings, product.bits_per_item), \
     .least = 1, .most = 64, .value_name = "B", .help = "the filter's bits for each person (default: 10)"}, \
    {.name = "error_rate", .type = OPTION_REAL, .offset = offsetof(settings, product.error_rate), \
     .least = 1e-9, .most = 0.5, .value_name = "P", \
     .help = "size the filter by its false positives when full, such as 0.001"}, \
    {.name = "hashes", .type = OPTION_INTEGER, .offset = offsetof(settings, product.hashes), \
     .least = 1, .most = BLOOM_MOST_HASHES, .value_name = "K", \
     .help = "the filter's number of hashes (default: the best for its size)"}, \
    {.name = "date", .type = OPTION_TEXT, .offset = offsetof(settings, product.date), .preset = "today", \
     .value_name = "YYYY-MM-DD", .help = "the date of the data"}
// clang-format on

/* Finds what is wrong with the options before any long work. */
int product_check(const struct product *product, struct error *error);

int product_write(const struct product *product, struct cpf_set *exact, struct error *error);
