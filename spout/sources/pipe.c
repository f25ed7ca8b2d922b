/* Standard input, or another pipe. The spout reads it from a spool, which the supervisor fills. */
#include "spout/sources/sources.h"
#include "spout/spool.h"

static int pipe_open(struct input *input, const char *path, struct error *error)
{
    (void)path;
    input->spool = spool_new(&input->table);
    return spool_fill(input->spool, error); /* with the text that showed the dialect */
}

static void pipe_close(struct input *input)
{
    spool_free(input->spool);
}

static ssize_t supply(void *context, uint64_t offset, char *room, size_t size, enum text_end *end,
                      struct error *error)
{
    (void)error;
    return (ssize_t)spool_read(((struct input *)context)->spool, offset, room, size, end);
}

/* A position that an earlier command committed was in another pipe. */
static int pipe_seek(struct input *input, const struct resumption *from, bool *same, struct error *error)
{
    return file_seek_with(input, supply, from->is_from_this_command ? from : &(struct resumption){0}, same,
                          error);
}

static int pipe_descriptor(const struct input *input)
{
    return spool_descriptor(input->spool);
}

static void pipe_acknowledge(struct input *input, const struct source_position *position)
{
    spool_release(input->spool, position->counts.offset);
}

static struct source_lag pipe_lag(struct input *input)
{
    return (struct source_lag){.bytes = spool_bytes_after(input->spool, input->reader.position.offset)};
}

const struct source_type pipe_source = {
    .open = pipe_open,
    .close = pipe_close,
    .seek = pipe_seek,
    .poll = file_poll,
    .advance = file_advance,
    .position = file_position,
    .descriptor = pipe_descriptor,
    .acknowledge = pipe_acknowledge,
    .lag = pipe_lag,
};
