/* Columns that describe something other than the person: who typed the record, what was ordered, a mother.
 * They have random numbers of their own, so adding them changes no other cell. Zeroed, there are none. */
#pragma once

#include "datasets/profile.h"

#define EXTRAS_VOCABULARIES 4

struct extras {
    u32_array kinds; /* in the order of their columns */
    struct vocabulary vocabularies[EXTRAS_VOCABULARIES];
    uint64_t key;
};

/* A usage error lists the kinds. */
int extras_open(struct extras *extras, const struct text_list *names, uint64_t key, struct error *error);
void extras_close(struct extras *extras);

/* Both put ", " before each cell. */
void extras_append_header(const struct extras *extras, struct buffer *out);
void extras_append_cells(const struct extras *extras, const struct draft *draft, struct buffer *out);
