/* Making a new CPF file. The CPFs are first gathered in an exact set, even for a Bloom filter: that counts
 * the people before the filter's size is chosen, without reading a list twice. */
#pragma once

#include "cpf/list.h"

/* The file to make. A size that is 0 takes its default: the capacity is the number of people gathered, with
 * 10 bits for each and the best number of hashes. */
struct cpf_recipe {
    char *out, *date;
    bool exact; /* an exact set, in place of a Bloom filter */
    uint64_t capacity, hashes;
    double bits_per_item, error_rate; /* at most one of the two */
};

/* Finds what is wrong with the recipe, so that the caller can fail before any long work. */
int cpf_recipe_check(const struct cpf_recipe *recipe, struct error *error);

/* Dates `exact`, and writes the file from it. */
int cpf_build_from_set(const struct cpf_recipe *recipe, struct cpf_set *exact, struct error *error);

/* Checks the recipe, and writes the file from the lists at `paths`. */
int cpf_build_from_lists(const struct cpf_recipe *recipe, const struct text_list *paths,
                         const struct list_settings *settings, struct error *error);
