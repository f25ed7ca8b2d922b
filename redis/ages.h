/* KEY_AGES: a hash from the number of a live record to its age, where the two differ. */
#pragma once

#include "common/tuples/ages.h"
#include "redis/store.h"

void ages_write(struct buffer *writes, struct aged_record aged);
void ages_write_deletion(struct buffer *writes, uint32_t record);

int ages_load(struct store *store, struct ages *ages, struct error *error);
