#include "spout/sources/spool.h"

#include <stdatomic.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/memory.h"
#include "common/base/numbers.h"

/* Well above the longest row, which must fit before any of it can be committed. */
#define RING_BYTES ((size_t)16 << 20)

struct spool {
    _Atomic uint64_t written, released;
    _Atomic enum text_end end;
    int bell;
    char ring[RING_BYTES];
};

struct spool *spool_new(void)
{
    struct spool *spool = memory_shared(sizeof *spool);
    spool->bell = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    return spool;
}

void spool_free(struct spool *spool)
{
    if (!spool)
        return;
    close(spool->bell);
    munmap(spool, sizeof *spool);
}

char *spool_room(struct spool *spool, size_t *size)
{
    size_t at = spool->written % RING_BYTES;
    *size = min_size(RING_BYTES - at, RING_BYTES - (spool->written - spool->released));
    return spool->ring + at;
}

void spool_written(struct spool *spool, size_t size)
{
    spool->written += size;
    eventfd_write(spool->bell, 1);
}

void spool_close(struct spool *spool, enum text_end end)
{
    if (spool->end == TEXT_OPEN)
        spool->end = end;
    eventfd_write(spool->bell, 1);
}

enum text_end spool_end(const struct spool *spool)
{
    return spool->end;
}

size_t spool_read(void *context, uint64_t offset, char *bytes, size_t size, enum text_end *end)
{
    struct spool *spool = context;
    *end = spool->end; /* before the bytes, since more may come in between */
    eventfd_t rings;
    if (spool->end == TEXT_OPEN && !eventfd_read(spool->bell, &rings) && spool->end != TEXT_OPEN)
        eventfd_write(spool->bell, 1); /* that was the end's bell, which the caller has not heard */
    size_t at = offset % RING_BYTES;
    size = min_size(min_size(size, RING_BYTES - at), spool->written - offset);
    memcpy(bytes, spool->ring + at, size);
    return size;
}

int spool_descriptor(const struct spool *spool)
{
    return spool->bell;
}

void spool_release(struct spool *spool, uint64_t offset)
{
    spool->released = offset;
}

uint64_t spool_released(const struct spool *spool)
{
    return spool->released;
}
