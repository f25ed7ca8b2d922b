#include "matching/matcher/guests.h"

#include "matching/review/teach.h"

u32_array guests_wanted(const struct matcher *matcher)
{
    decision_array answers = {0};
    u32_array wanted = {0};
    teach_find_answers(matcher, &answers);
    for (size_t i = 0; i < 2 * answers.count; i++) {
        uint32_t record = i % 2 ? answers.items[i / 2].later : answers.items[i / 2].earlier;
        if (!rows_have(&matcher->rows, record))
            array_push(&wanted, record);
    }
    sort_u32(wanted.items, wanted.count);
    wanted.count = unique_u32(wanted.items, wanted.count);
    array_free(&answers);
    return wanted;
}

void guests_add(struct guests *guests, const struct schema *schema, const struct record *record)
{
    if (!*record->id)
        return;
    array_push(&guests->records, record->number);
    rows_add(&guests->rows, schema, record, 0);
}

void guests_free(struct guests *guests)
{
    array_free(&guests->records);
    rows_free(&guests->rows);
}

void guests_admit(const struct guests *guests, struct matcher *matcher)
{
    const char *values[RECORD_MOST_FIELDS];
    struct cell cells[MOST_FACTS];
    for (uint32_t i = 0; i < guests->records.count; i++) {
        rows_get(&guests->rows, i, values, matcher->model.profile.column_count);
        reading_read(&matcher->reading, values, cells);
        records_fill(&matcher->records, guests->records.items[i], cells);
    }
}

void guests_dismiss(const struct guests *guests, struct matcher *matcher)
{
    for (size_t i = guests->records.count; i--;)
        records_delete(&matcher->records, guests->records.items[i]);
}
