/* A full input is the whole of its source, so the source's other records are to be deleted. The supervisor
 * finds them before it changes anything, and the spout deletes them after the last row. A run that is killed
 * in between has deleted nothing that the input has, and the same command finds what is left to do. */
#pragma once

#include "common/containers/text_pool.h"
#include "redis/state.h"
#include "spout/recency.h"
#include "spout/source.h"

/* Adds the ids of the stored records that the full ones among the bound inputs lack. It fails if a source
 * would lose more than its `max_deletes`.
 *
 * With a time column, an export is out of date if one of its records has been stored with a later time than
 * any of its rows has. The records that were written after its last row then stay. */
int absent_find(struct input *inputs, size_t count, const struct state *state, struct store *store,
                time_reader *read_time, struct text_pool *absent, struct error *error);

/* Whether absent_find saw the row's id in an earlier row of the same source. */
bool absent_is_repeat(const struct input *input, const struct row *row);
