#include "datasets/settings.h"

/* Every person has a CPF of their own, and there are just under 10^9 of those. */
#define MOST_RECORDS 9e8
#define MOST_CHANGES 100

#define SETTING(member) .name = #member, .offset = offsetof(struct generator_settings, member)
#define NUMBER(member, from, to)                                                                             \
    SETTING(member), .type = OPTION_INTEGER, .value_name = "N", .least = (from), .most = (to)

static const char *const distributions[] = {"uniform", "poisson", "zipf", NULL};
static const char *const profiles[] = {"febrl", "brazil", "contacts", NULL};

const struct option generator_options[] = {
    {NUMBER(originals, 1, MOST_RECORDS), .preset = "9000", .help = "people, each with one original record"},
    {NUMBER(duplicates, 0, MOST_RECORDS), .preset = "1000",
     .help = "changed copies of those records, in all"},
    {NUMBER(duplicates_per_record, 1, GENERATOR_MOST_DUPLICATES), .preset = "3",
     .help = "the most duplicates of one original"},
    {SETTING(distribution), .type = OPTION_CHOICE, .choices = distributions, .preset = "zipf",
     .value_name = "NAME", .help = "how many duplicates a duplicated original gets"},
    {NUMBER(changes_per_field, 1, MOST_CHANGES), .preset = "1", .help = "the most changes in one field"},
    {NUMBER(changes_per_record, 0, MOST_CHANGES), .preset = "3", .help = "changes in each duplicate"},
    {NUMBER(seed, 0, UINT32_MAX), .preset = "1", .help = "the same seed and options give the same bytes"},
    {SETTING(profile), .type = OPTION_CHOICE, .choices = profiles, .preset = "febrl", .value_name = "NAME",
     .help = "Febrl's columns, Brazilian vaccination records, or an address book with families"},
    {SETTING(with_cpf), .type = OPTION_BOOL, .help = "add a cpf column to the febrl profile"},
    {SETTING(extra), .type = OPTION_LIST, .value_name = "KIND,...",
     .help = "add columns about a clerk, order, agent, session or mother"},
    {SETTING(tables), .type = OPTION_TEXT, .value_name = "DIR",
     .help = "draw the febrl profile's values from the *-freq.csv tables in this folder"},
    {SETTING(out), .type = OPTION_TEXT, .value_name = "FILE", .help = "write here, not to standard output"},
    {0},
};
