#include "spout/spool.h"

#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <unistd.h>

#include "common/base/file.h"
#include "common/base/numbers.h"
#include "formats/decoder.h"

/* Well above the longest row, which must fit before any of it can be committed. */
#define USUAL_BYTES ((uint64_t)16 << 20)
#define STEP_BYTES ((size_t)256 << 10)

struct spool {
    _Atomic uint64_t written, released, wanted;
    _Atomic enum text_end end;
    int text; /* a file in memory, with a hole where the released text was */
    int wakeup_fd, pipe;
    struct decoder *decoder; /* the supervisor's */
    char step[STEP_BYTES];   /* the supervisor's */
};

struct spool *spool_new(const struct table *table)
{
    struct spool *spool = memory_shared(sizeof *spool);
    spool->text = memfd_create("spool", MFD_CLOEXEC);
    spool->wakeup_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    spool->pipe = table->descriptor;
    spool->decoder = table->pipe;
    return spool;
}

void spool_free(struct spool *spool)
{
    if (!spool)
        return;
    close(spool->text);
    close(spool->wakeup_fd);
    munmap(spool, sizeof *spool);
}

/* How many bytes can be written in one piece. */
static size_t room_of(const struct spool *spool)
{
    uint64_t limit = max_size(spool->released, spool->wanted) + USUAL_BYTES;
    return min_size(STEP_BYTES, limit - spool->written);
}

int spool_pipe_descriptor(const struct spool *spool)
{
    return spool->end == TEXT_OPEN && room_of(spool) && decoder_needs_input(spool->decoder) ? spool->pipe
                                                                                            : -1;
}

bool spool_is_held_up(const struct spool *spool)
{
    return spool->end == TEXT_OPEN && spool_pipe_descriptor(spool) < 0;
}

int spool_fill(struct spool *spool, struct error *error)
{
    for (size_t room; spool->end == TEXT_OPEN && (room = room_of(spool));) {
        ssize_t got = decoder_read(spool->decoder, spool->step, room, error);
        if (got < 0)
            return -1;
        if (file_write_all(spool->text, spool->step, (size_t)got))
            return error_system(error, STATUS_FAILED, "cannot hold the pipe's text in memory");
        spool->written += (size_t)got;
        if (decoder_has_ended(spool->decoder))
            spool->end = TEXT_ENDED;
        eventfd_write(spool->wakeup_fd, 1);
        if (decoder_needs_input(spool->decoder))
            break;
    }
    return 0;
}

int spool_fill_to_end(struct spool *spool, struct error *error)
{
    spool->wanted = INT64_MAX;
    while (spool->end == TEXT_OPEN) {
        if (spool_pipe_descriptor(spool) >= 0)
            poll(&(struct pollfd){.fd = spool->pipe, .events = POLLIN}, 1, -1);
        if (spool_fill(spool, error))
            return -1;
    }
    return 0;
}

void spool_cut(struct spool *spool)
{
    if (spool->end == TEXT_OPEN)
        spool->end = TEXT_CUT;
    eventfd_write(spool->wakeup_fd, 1);
}

ssize_t spool_read(struct spool *spool, uint64_t offset, char *bytes, size_t size, enum text_end *end)
{
    *end = spool->end; /* before the bytes, since more may come in between */
    eventfd_t rings;
    if (spool->end == TEXT_OPEN && !eventfd_read(spool->wakeup_fd, &rings) && spool->end != TEXT_OPEN)
        eventfd_write(spool->wakeup_fd, 1); /* that was the end's wakeup fd, which the caller has not heard */
    return spool_peek(spool, offset, bytes, size);
}

ssize_t spool_peek(const struct spool *spool, uint64_t offset, char *bytes, size_t size)
{
    return pread(spool->text, bytes, min_size(size, spool->written - min_size(offset, spool->written)),
                 (off_t)offset);
}

ssize_t spool_supply_so_far(void *spool, uint64_t offset, char *room, size_t size, enum text_end *end,
                            struct error *error)
{
    *end = spool_has_ended(spool) ? TEXT_ENDED : TEXT_CUT;
    ssize_t got = spool_peek(spool, offset, room, size);
    return got < 0 ? error_system(error, STATUS_FAILED, "cannot read the pipe's text from memory") : got;
}

bool spool_has_ended(const struct spool *spool)
{
    return spool->end == TEXT_ENDED;
}

uint64_t spool_bytes_after(const struct spool *spool, uint64_t offset)
{
    int in_pipe = 0;
    ioctl(spool->pipe, FIONREAD, &in_pipe);
    return spool->written - offset + (uint64_t)(in_pipe > 0 ? in_pipe : 0);
}

int spool_descriptor(const struct spool *spool)
{
    return spool->wakeup_fd;
}

void spool_release(struct spool *spool, uint64_t offset)
{
    spool->released = offset;
    fallocate(spool->text, FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, 0, (off_t)offset);
}

uint64_t spool_released(const struct spool *spool)
{
    return spool->released;
}

uint64_t spool_gather(struct spool *spool, uint64_t offset, enum text_end *end)
{
    spool->wanted = max_size(spool->wanted, offset);
    *end = spool->end;
    return spool->written;
}
