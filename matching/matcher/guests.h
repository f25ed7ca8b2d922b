/* Other shards' records that the first shard has for a moment, because people have answered about them and
 * the model must learn from every answer. A zeroed set is empty. */
#pragma once

#include "matching/matcher/memory.h"

struct guests {
    u32_array records;
    struct rows rows; /* in the same order */
};

/* The records that the matcher lacks, ascending. The caller frees them. */
u32_array guests_wanted(const struct matcher *matcher);
void guests_add(struct guests *guests, const struct schema *schema, const struct record *record);
void guests_free(struct guests *guests);

/* Gives them cells among the matcher's records, and takes those away again. */
void guests_admit(const struct guests *guests, struct matcher *matcher);
void guests_dismiss(const struct guests *guests, struct matcher *matcher);
