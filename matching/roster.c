#include "matching/roster.h"

void roster_open(struct roster *roster, const struct schema *schema)
{
    *roster = (struct roster){.schema = schema, .column_count = (uint32_t)schema->evidence.count};
    roster->columns = memory_zeroed(roster->column_count + 1, sizeof *roster->columns);
    for (uint32_t column = 0; column < roster->column_count; column++)
        tag_table_reserve(&roster->columns[column].holders, 1);
}

void roster_close(struct roster *roster)
{
    for (uint32_t column = 0; column < roster->column_count; column++)
        tag_table_free(&roster->columns[column].holders);
    free(roster->columns);
    tag_table_free(&roster->distinct);
    buffer_free(&roster->rows);
    array_free(&roster->starts);
    array_free(&roster->scratch);
}

static uint8_t *lengths_of(const struct roster *roster, uint32_t record)
{
    return (uint8_t *)roster->rows.bytes + roster->starts.items[record] + 1;
}

void roster_row(const struct roster *roster, uint32_t record, struct cell *cells)
{
    const uint8_t *lengths = lengths_of(roster, record);
    const char *text = (const char *)lengths + roster->column_count;
    for (uint32_t column = 0; column < roster->column_count; text += lengths[column++])
        cells[column] = (struct cell){text, lengths[column]};
}

struct cell roster_cell(const struct roster *roster, uint32_t record, uint32_t column)
{
    if (!roster_has(roster, record))
        return (struct cell){"", 0};
    const uint8_t *lengths = lengths_of(roster, record);
    const char *text = (const char *)lengths + roster->column_count;
    for (uint32_t before = 0; before < column; before++)
        text += lengths[before];
    return (struct cell){text, lengths[column]};
}

/* A slot holds its count plus one, since 0 marks an empty slot. Returns the new count. */
static uint32_t tally(struct tag_table *counts, uint32_t tag, int change)
{
    tag_table_reserve(counts, 1);
    struct tag_slot *slot = tag_table_seek(counts, tag_table_home(counts, tag), tag);
    if (!slot->value)
        tag_table_fill(counts, slot, tag, 1);
    slot->value += (uint32_t)change;
    return slot->value - 1;
}

uint32_t roster_holders(const struct roster *roster, uint32_t column, struct cell text)
{
    const struct tag_table *holders = &roster->columns[column].holders;
    uint32_t tag = (uint32_t)cell_hash(text);
    uint32_t value = tag_table_seek(holders, tag_table_home(holders, tag), tag)->value;
    return value ? value - 1 : 0;
}

static void note_text(struct roster *roster, uint32_t column, uint32_t tag)
{
    __builtin_prefetch(tag_table_home(&roster->columns[column].holders, tag));
    array_push(&roster->scratch, (uint64_t)column << 32 | tag);
}

/* Lists the row's values and words in `scratch`, and returns a hash of the row that is blind to the order
 * of the columns. */
static uint32_t note_row(struct roster *roster, uint32_t record)
{
    struct cell cells[RECORD_MOST_FIELDS];
    roster_row(roster, record, cells);
    roster->scratch.count = 0;
    uint64_t row_hash = 0;
    for (uint32_t column = 0; column < roster->column_count; column++) {
        struct cell rest = cells[column];
        if (!rest.length)
            continue;
        uint64_t hash = cell_hash(rest);
        row_hash += hash;
        note_text(roster, column, (uint32_t)hash);
        if (memchr(rest.text, ' ', rest.length))
            while (rest.length)
                note_text(roster, column, (uint32_t)cell_hash(cell_take_word(&rest)));
    }
    return (uint32_t)(row_hash >> 32);
}

static void count_noted(struct roster *roster, uint32_t record, int change)
{
    for (size_t i = 0; i < roster->scratch.count; i++)
        tally(&roster->columns[roster->scratch.items[i] >> 32].holders, (uint32_t)roster->scratch.items[i],
              change);
    for (uint32_t column = 0; column < roster->column_count; column++)
        roster->columns[column].filled += lengths_of(roster, record)[column] ? (uint32_t)change : 0;
    roster->distinct_count += (uint32_t)change;
}

void roster_add(struct roster *roster, const struct record *record)
{
    size_t start = roster->rows.size;
    array_push(&roster->starts, *record->id ? start : ROSTER_DELETED);
    if (!*record->id)
        return;
    uint32_t number = roster_count(roster) - 1;
    buffer_extend(&roster->rows, 1 + roster->column_count);
    for (uint32_t column = 0; column < roster->column_count; column++) {
        const char *field = record->fields[roster->schema->evidence.items[column]];
        uint32_t length = schema_is_missing(roster->schema, field) ? 0 : cell_append(&roster->rows, field);
        lengths_of(roster, number)[column] = (uint8_t)length;
    }
    bool is_copy = tally(&roster->distinct, note_row(roster, number), 1) > 1;
    roster->rows.bytes[start] = (char)is_copy;
    if (!is_copy)
        count_noted(roster, number, 1);
}

void roster_delete(struct roster *roster, uint32_t record)
{
    if (!roster_has(roster, record))
        return;
    if (!tally(&roster->distinct, note_row(roster, record), -1))
        count_noted(roster, record, -1);
    uint8_t *lengths = lengths_of(roster, record);
    size_t size = roster->column_count;
    for (uint32_t column = 0; column < roster->column_count; column++)
        size += lengths[column];
    memset(lengths, 0, size);
    roster->starts.items[record] = ROSTER_DELETED;
}

void roster_take_back(struct roster *roster)
{
    uint64_t start = roster->starts.items[roster_count(roster) - 1];
    roster_delete(roster, roster_count(roster) - 1);
    roster->rows.size = start == ROSTER_DELETED ? roster->rows.size : start;
    roster->starts.count--;
}
