/* KEY_AGES: a hash from the number of each live record that replaced another to its age. */
#pragma once

#include "common/tuples/ages.h"
#include "redis/store.h"

void ages_write(struct buffer *writes, struct aged_record aged);
void ages_write_deletion(struct buffer *writes, uint32_t record);

int ages_load(struct store *store, struct ages *ages, struct error *error);
