/* A database's change of key comes as a deletion and then an insertion, which may leave out large values. The
 * deleted record's fields are carried from the one to the other. They are no record meanwhile, since a filter
 * may have dropped the insertion. A field of KEY_META holds them as a CSV row: the old id, the new id, and
 * the fields. */
#pragma once

#include "common/tuples/batch.h"
#include "common/tuples/record.h"
#include "redis/state.h"

/* Zeroed, it carries nothing. */
struct carried {
    struct buffer cells; /* of that row, each with a NUL after it */
};

int carried_load(struct carried *carried, const struct schema *schema, struct store *store,
                 struct error *error);
void carried_free(struct carried *carried);

void carried_set(struct carried *carried, const struct schema *schema, const struct record *old,
                 const char *new_id, struct batch *batch);
void carried_drop(struct carried *carried, struct batch *batch);

/* Whether it carries the record that had this id. */
bool carried_is_from(const struct carried *carried, const char *id);
/* Whether its old or its new id is listed. */
bool carried_is_among(const struct carried *carried, const struct text_list *ids);
/* Fills in `record`, if it carries one to this id. */
bool carried_get(const struct carried *carried, const struct schema *schema, const char *id,
                 struct record *record);
