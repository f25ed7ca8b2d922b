#include "bolts/cpf/backlog.h"

void backlog_free(struct backlog *backlog)
{
    cpf_finder_close(&backlog->finder);
    for (size_t i = 0; i < backlog->records.count; i++)
        buffer_free(&backlog->records.items[i]);
    array_free(&backlog->records);
}

void backlog_take(struct backlog *backlog, const struct batch *input)
{
    size_t fields = backlog->finder.schema->names.count;
    for (size_t i = 0; i < BATCH_COUNT(input, PART_DELETIONS, uint32_t); i++) {
        uint32_t deleted = BATCH_ITEMS(input, PART_DELETIONS, uint32_t)[i];
        if (deleted >= backlog->records.count)
            continue;
        /* An erased record must not stay in memory. What is left is an empty id and empty fields. */
        struct buffer *packed = &backlog->records.items[deleted];
        memset(packed->bytes, 0, packed->size);
        packed->size = 1 + fields;
    }
    struct record record;
    for (struct record_cursor at = batch_records(input, fields); record_next(&at, &record);) {
        if (!backlog_is_full(backlog))
            cpf_finder_read(&backlog->finder, &record);
        struct buffer packed = {0};
        buffer_append(&packed, record.id, (size_t)(at.next - record.id));
        array_push(&backlog->records, packed);
    }
}

struct batch backlog_as_batch(const struct backlog *backlog)
{
    struct batch batch = {.header.record_count = (uint32_t)backlog->records.count};
    for (size_t i = 0; i < backlog->records.count; i++)
        buffer_append(&batch.parts[PART_RECORDS], backlog->records.items[i].bytes,
                      backlog->records.items[i].size);
    return batch;
}
