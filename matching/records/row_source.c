#include "matching/records/row_source.h"

#include "common/base/numbers.h"

int row_source_get(const struct row_source *source, uint32_t first, uint32_t count, struct raw_values *out,
                   struct error *error)
{
    uint32_t fetched = first < source->first ? min_u32(count, source->first - first) : 0;
    if (fetched && source->fetch(source->context, source->schema, first, fetched, out, error))
        return -1;
    for (uint32_t record = first + fetched; record < first + count; record++)
        raw_values_copy(out, &source->recent, record - source->first);
    return 0;
}

void row_source_delete(struct row_source *source, uint32_t record)
{
    if (record >= source->first)
        raw_values_delete(&source->recent, record - source->first);
}

void row_source_free(struct row_source *source)
{
    raw_values_free(&source->recent);
    raw_values_free(&source->spare);
}

/* The rest are copied, so it waits until they are the smaller part. */
void row_source_drop_before(struct row_source *source, uint32_t record)
{
    uint32_t end = row_source_count(source);
    if (record <= source->first || (record < end && end - record > record - source->first))
        return;
    raw_values_clear(&source->spare);
    for (uint32_t kept = record; kept < end; kept++)
        raw_values_copy(&source->spare, &source->recent, kept - source->first);
    struct raw_values dropped = source->recent;
    source->recent = source->spare;
    source->spare = dropped;
    raw_values_wipe(&source->spare);
    source->first = record;
}
