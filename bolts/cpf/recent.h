/* What the bolt has decided that Redis may not show yet.
 *
 * It is kept in two generations. The younger takes every change; once all of the older is committed, that is
 * dropped and the younger takes its place. So nothing is ever removed singly, and the memory follows the work
 * in flight. A zeroed `recent` is empty. */
#pragma once

#include "common/containers/dictionary.h"
#include "common/tuples/record.h"

struct generation {
    uint64_t last_batch;
    struct dictionary keys;
    u32_array holders; /* for each key: the record that holds it, or NO_RECORD */
    uint32_t first_record;
    u32_array record_keys; /* from `first_record` on: the key's number, or DICTIONARY_ABSENT */
};

struct recent {
    struct generation younger, older;
};

void recent_begin_batch(struct recent *recent, const struct batch_header *header);
void recent_free(struct recent *recent);

/* Notes a new record's key and who now holds that. Records come in rising order. */
void recent_add_record(struct recent *recent, uint32_t record, const char *key, uint32_t holder);
void recent_set_holder(struct recent *recent, const char *key, uint32_t holder);

/* Leaves `holder` as it is if Redis is up to date about the key. */
void recent_find_holder(const struct recent *recent, const char *key, uint32_t *holder);
/* NULL if the record is not recent, or has no key. Good until the next change. */
const char *recent_find_key(const struct recent *recent, uint32_t record);
