#include "common/tuples/batch.h"

#include "common/base/heartbeat.h"

void batch_clear(struct batch *batch)
{
    for (int part = 0; part < PART_COUNT; part++)
        batch->parts[part].size = 0;
}

void batch_free(struct batch *batch)
{
    for (int part = 0; part < PART_COUNT; part++)
        buffer_free(&batch->parts[part]);
}

size_t batch_bytes(const struct batch *batch)
{
    size_t bytes = 0;
    for (int part = 0; part < PART_COUNT; part++)
        bytes += batch->parts[part].size;
    return bytes;
}

int batch_ship_if_full(struct batch *output, struct error *error)
{
    heartbeat();
    return output->ship && batch_bytes(output) >= output->piece_bytes ? output->ship(output, error) : 0;
}
