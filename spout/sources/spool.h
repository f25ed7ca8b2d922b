/* What a pipe has given cannot be read from it again. So the supervisor reads the pipe into a ring that it
 * shares with the spout, and bytes stay there until they are committed: a spout that starts again after a
 * crash finds them all. Offsets count from the start of the pipe. */
#pragma once

#include "formats/reader.h"

struct spool;

struct spool *spool_new(void);
void spool_free(struct spool *spool);

/* The supervisor's side. Write up to `*size` bytes at spool_room(), then say how many. */
char *spool_room(struct spool *spool, size_t *size);
void spool_written(struct spool *spool, size_t size);
/* Only the first call counts. */
void spool_close(struct spool *spool, enum text_end end);

enum text_end spool_end(const struct spool *spool);

/* The spout's side. */
text_supplier spool_read;
/* Readable once there is more than the last spool_read saw, or the end has come. */
int spool_descriptor(const struct spool *spool);
/* Everything before `offset` is committed, and its room may be used again. */
void spool_release(struct spool *spool, uint64_t offset);
uint64_t spool_released(const struct spool *spool);
