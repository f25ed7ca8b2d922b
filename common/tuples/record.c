#include "common/tuples/record.h"

#include "common/base/heartbeat.h"

const char *record_unpack(struct record *record, const char *packed, size_t field_count)
{
    record->id = packed;
    for (size_t field = 0; field < field_count; field++)
        record->fields[field] = packed += strlen(packed) + 1;
    return packed + strlen(packed) + 1;
}

struct record_cursor batch_records(const struct batch *batch, size_t field_count)
{
    const struct buffer *part = &batch->parts[PART_RECORDS];
    const char *start = part->size ? part->bytes : "";
    return (struct record_cursor){start, start + part->size, field_count, batch->header.first_record};
}

static const char *take_string(struct record_cursor *cursor)
{
    if (cursor->next == cursor->end)
        return "";
    const char *string = cursor->next;
    cursor->next += strlen(string) + 1;
    return string;
}

bool record_next(struct record_cursor *cursor, struct record *record)
{
    heartbeat();
    if (cursor->next >= cursor->end)
        return false;
    record->number = cursor->number++;
    record->id = take_string(cursor);
    for (size_t field = 0; field < cursor->field_count; field++)
        record->fields[field] = take_string(cursor);
    return true;
}
