/* Finds a forgotten person among the rejected rows that are too broken to show their id. A row is taken for
 * theirs if it has the id in any cell, or over half of the text of their record's evidence. */
#pragma once

#include "common/containers/dictionary.h"
#include "common/tuples/record.h"
#include "common/tuples/schema.h"

/* Zeroed, it finds nobody. */
struct reject_search {
    struct dictionary pieces; /* see pieces.h */
    ARRAY(struct wanted_piece) wanted;
    ARRAY(struct sought_person) people;
    uint32_t rows; /* how many it has been shown */
};

/* Of an id such as "shop:7" a row has only the last part, which is what is looked for. */
void reject_search_add_id(struct reject_search *search, const char *id);
void reject_search_add_record(struct reject_search *search, const struct schema *schema,
                              const struct record *record);
void reject_search_free(struct reject_search *search);

bool reject_search_finds(struct reject_search *search, const char *row);
