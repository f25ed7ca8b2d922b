/* The CPFs that a command is given: as operands, or in a file that has one on each line or is a table with
 * a header. */
#pragma once

#include "common/base/option.h"
#include "common/containers/buffer.h"
#include "cpf/set.h"

struct list_settings {
    char *cpf, *dose;
};

/* For a table of options whose settings have a `struct list_settings list`. */
// clang-format off
#define LIST_OPTIONS(settings) \
    {.name = "cpf", .type = OPTION_TEXT, .offset = offsetof(settings, list.cpf), .value_name = "COL", \
     .help = "the column of CPFs in a list with a header (default: the one named cpf)"}, \
    {.name = "dose", .type = OPTION_TEXT, .offset = offsetof(settings, list.dose), .value_name = "DOSE|COL", \
     .help = "the dose, such as 2 or booster, or the list's column of doses"}
// clang-format on

/* Good until the next one is read. */
struct list_entry {
    const char *text; /* as typed */
    enum cpf_reading reading;
    uint32_t base;
    const char *dose; /* empty if there is none */
};

/* Nonzero stops the walk. */
struct list_visitor {
    int (*entry)(void *context, const struct list_entry *entry, struct error *error);
    /* Optional. Called before waiting for more input, and at the end. */
    int (*pause)(void *context, struct error *error);
    void *context;
    bool by_dose; /* a column named dose counts even without --dose */
};

/* `path` may be "-". Blank lines are skipped. */
int list_walk_file(const char *path, const struct list_settings *settings, const struct list_visitor *visitor,
                   struct error *error);

/* Each operand is a CPF, "-" for a list on standard input, or the path of a list. */
int list_walk_operands(char *const *operands, size_t count, const struct list_settings *settings,
                       const struct list_visitor *visitor, struct error *error);

/* Reads a --dose that is not a column. */
int list_fixed_dose(const char *text, struct dose *dose, struct error *error);

/* Writes the text to standard output at once, and empties it. */
int list_print_answers(struct buffer *answers, struct error *error);
