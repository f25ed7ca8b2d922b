/* What a pipe has given cannot be read from it again. So the supervisor decodes the pipe into memory that it
 * shares with the spout, and text stays there until it is committed: a spout that starts again after a crash
 * finds it all. Offsets count from the start of the text. */
#pragma once

#include "formats/reader.h"

struct spool;

/* The table's pipe must outlive it. */
struct spool *spool_new(const struct table *table);
void spool_free(struct spool *spool);

/* The supervisor's side. It calls spool_fill when the descriptor is readable. That is -1 when the spool has
 * ended, and while the pipe must wait for room, which gives no signal: the spool is then held up,
 * and spool_fill should be tried again soon. */
int spool_pipe_descriptor(const struct spool *spool);
bool spool_is_held_up(const struct spool *spool);
int spool_fill(struct spool *spool, struct error *error);
/* Waits for all of the pipe's text, and holds it however much it is. */
int spool_fill_to_end(struct spool *spool, struct error *error);
/* Takes no more from the pipe, because the run is stopping. */
void spool_cut(struct spool *spool);

/* The spout's side. */
ssize_t spool_read(struct spool *spool, uint64_t offset, char *bytes, size_t size, enum text_end *end);
/* The same, but it leaves the descriptor readable. */
ssize_t spool_peek(const struct spool *spool, uint64_t offset, char *bytes, size_t size);
/* A text_supplier, whose context is the spool, for a second reader that stops where the text has come to. */
ssize_t spool_supply_so_far(void *spool, uint64_t offset, char *room, size_t size, enum text_end *end,
                            struct error *error);
bool spool_has_ended(const struct spool *spool);
/* What it holds after `offset`, and what waits in the pipe itself. */
uint64_t spool_bytes_after(const struct spool *spool, uint64_t offset);
/* Readable once there is more than the last spool_read saw, or the end has come. */
int spool_descriptor(const struct spool *spool);
/* Everything before `offset` is committed, and its room may be used again. */
void spool_release(struct spool *spool, uint64_t offset);
uint64_t spool_released(const struct spool *spool);
/* Makes room for all the text up to `offset`, however much that is, and returns how far the text has come. */
uint64_t spool_gather(struct spool *spool, uint64_t offset, enum text_end *end);
