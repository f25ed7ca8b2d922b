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

/* The rest are copied, so it waits until they are the smaller part. */
void row_source_drop_before(struct row_source *source, uint32_t record)
{
    uint32_t end = row_source_count(source);
    if (record <= source->first || (record < end && end - record > record - source->first))
        return;
    struct raw_values rest = {0};
    for (uint32_t kept = record; kept < end; kept++)
        raw_values_copy(&rest, &source->recent, kept - source->first);
    raw_values_free(&source->recent);
    source->recent = rest;
    source->first = record;
}
