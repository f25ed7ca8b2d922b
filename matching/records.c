#include "matching/records.h"

#include "common/base/heartbeat.h"
#include "common/base/prefetch.h"
#include "matching/values/date.h"

#define MOST_CACHED_SLOTS (1u << 16)
#define WORD_IN_BAG 0x9e3779b9u /* added to a word's hash, to keep it apart from a value of that one word */

void records_open(struct records *records, const struct facts *facts)
{
    *records = (struct records){.facts = facts, .fact_count = facts_count(facts), .scale = 1};
    records->counts = memory_zeroed(records->fact_count + 1, sizeof *records->counts);
    for (uint32_t fact = 0; fact < records->fact_count; fact++) {
        tag_table_reserve(&records->counts[fact].holders, 1);
        records->has_long_cells |= fact_is_graded(facts_kind(facts, fact));
    }
    for (size_t i = 0; i < COUNT_OF(records->distinct); i++)
        tag_table_reserve(&records->distinct[i], 1);
}

void records_close(struct records *records)
{
    for (uint32_t fact = 0; fact < records->fact_count; fact++)
        tag_table_free(&records->counts[fact].holders);
    free(records->counts);
    for (size_t i = 0; i < COUNT_OF(records->distinct); i++)
        tag_table_free(&records->distinct[i]);
    buffer_free(&records->cells);
    array_free(&records->starts);
    *records = (struct records){0};
}

/* The lengths' low bytes come first. Their high bytes follow only if a cell can be that long. */
static uint32_t length_at(const struct records *records, const char *lengths, uint32_t fact)
{
    const uint8_t *bytes = (const uint8_t *)lengths;
    return bytes[fact] | (records->has_long_cells ? (uint32_t)bytes[records->fact_count + fact] << 8 : 0);
}

static size_t size_of_lengths(const struct records *records)
{
    return (size_t)records->fact_count << records->has_long_cells;
}

static char *lengths_of(const struct records *records, uint32_t record)
{
    return records->cells.bytes + records->starts.items[record] + 1;
}

void records_get(const struct records *records, uint32_t record, struct cell *cells)
{
    const char *lengths = lengths_of(records, record), *text = lengths + size_of_lengths(records);
    for (uint32_t fact = 0; fact < records->fact_count; text += cells[fact++].length)
        cells[fact] = (struct cell){text, length_at(records, lengths, fact)};
}

/* The cell of a fact; or, for the fact after the last, the end of the record. */
static const char *text_of(const struct records *records, uint32_t record, uint32_t fact)
{
    const char *lengths = lengths_of(records, record), *text = lengths + size_of_lengths(records);
    for (uint32_t before = 0; before < fact; before++)
        text += length_at(records, lengths, before);
    return text;
}

static size_t size_of(const struct records *records, uint32_t record)
{
    return (size_t)(text_of(records, record, records->fact_count) - lengths_of(records, record));
}

struct cell records_cell(const struct records *records, uint32_t record, uint32_t fact)
{
    if (!records_have(records, record))
        return NO_CELL;
    return (struct cell){text_of(records, record, fact),
                         length_at(records, lengths_of(records, record), fact)};
}

bool records_are_copies(const struct records *records, uint32_t a, uint32_t b)
{
    size_t size = size_of(records, a);
    return size == size_of(records, b) && !memcmp(lengths_of(records, a), lengths_of(records, b), size);
}

/* Returns the new count. */
static uint32_t tally(struct tag_table *counts, uint32_t tag, int change)
{
    tag_table_reserve(counts, 1);
    struct tag_slot *slot = tag_table_seek(counts, tag_table_home(counts, tag), tag);
    uint32_t count = slot->value + (uint32_t)change;
    if (!slot->value)
        tag_table_fill(counts, slot, tag, count);
    else if (count)
        slot->value = count;
    else
        tag_table_remove(counts, slot);
    return count;
}

static uint32_t count_of(const struct records *records, uint32_t fact, uint32_t tag)
{
    const struct tag_table *holders = &records->counts[fact].holders;
    uint32_t count = tag_table_seek(holders, tag_table_home(holders, tag), tag)->value;
    /* Two holders may be just the pair that is being compared, which stands for no other. */
    return count > 2 ? 2 + records_scaled(records, count - 2) : count;
}

uint32_t records_holders(const struct records *records, uint32_t fact, struct cell text)
{
    return count_of(records, fact, (uint32_t)cell_hash(text));
}

void records_prefetch_holders(const struct records *records, const struct cell *cells)
{
    for (uint32_t fact = 0; fact < records->fact_count; fact++)
        if (records->counts[fact].holders.capacity > MOST_CACHED_SLOTS &&
            cells[fact].length <= CELL_MOST_BYTES)
            tag_table_prefetch(&records->counts[fact].holders, (uint32_t)cell_hash(cells[fact]));
}

uint32_t records_bags_with(const struct records *records, uint32_t fact, struct cell word)
{
    return count_of(records, fact, (uint32_t)cell_hash(word) + WORD_IN_BAG);
}

static void count_words(struct tag_table *holders, struct cell cell, uint32_t offset, int change)
{
    uint32_t tags[LONG_CELL_MOST_BYTES / 2 + 1];
    size_t count = 0;
    while (cell.length)
        tags[count++] = (uint32_t)cell_hash(cell_take_word(&cell)) + offset;
    sort_u32(tags, count);
    for (size_t i = unique_u32(tags, count); i--;)
        tally(holders, tags[i], change);
}

static void count_cell(struct fact_counts *counts, enum fact_kind kind, struct cell cell, int change)
{
    uint32_t holders = tally(&counts->holders, counts->tag, change);
    counts->filled += (uint32_t)change;
    bool is_only_holder = holders == (change > 0);
    counts->values += is_only_holder ? (uint32_t)change : 0;
    if (fact_is_graded(kind) && is_only_holder) {
        count_words(&counts->holders, cell, WORD_IN_BAG, change);
    } else if (kind == FACT_BIRTH && cell.length == DATE_LENGTH) {
        tally(&counts->holders, (uint32_t)cell_hash((struct cell){cell.text, 4}), change);
    } else if (!fact_is_graded(kind) && memchr(cell.text, ' ', cell.length)) {
        count_words(&counts->holders, cell, 0, change);
    }
}

/* Hashes the cells for count_record, and starts fetching their counts. */
static void hash_record(struct records *records, const struct cell *cells)
{
    records->whole = 0;
    for (uint32_t fact = 0; fact < records->fact_count; fact++) {
        uint64_t hash = cells[fact].length ? cell_hash(cells[fact]) : 0;
        records->whole += hash * (2 * fact + 1);
        records->counts[fact].tag = (uint32_t)hash;
        tag_table_prefetch(&records->counts[fact].holders, (uint32_t)hash);
    }
    tag_table_prefetch(&records->distinct[(uint8_t)(records->whole >> 24)], (uint32_t)(records->whole >> 32));
}

/* Returns whether the record was counted, which only the first of its copies to come and the last to go are.
 */
static bool count_record(struct records *records, const struct cell *cells, int change)
{
    uint64_t whole = records->whole;
    uint32_t count = records->fact_count;
    records->held_count += (uint32_t)change;
    if (tally(&records->distinct[(uint8_t)(whole >> 24)], (uint32_t)(whole >> 32), change) != (change > 0))
        return false;
    for (uint32_t fact = 0; fact < count; fact++)
        if (cells[fact].length)
            count_cell(&records->counts[fact], facts_kind(records->facts, fact), cells[fact], change);
    records->distinct_count += (uint32_t)change;
    return true;
}

static void store_cells(struct records *records, uint32_t record, const struct cell *cells, bool is_copy)
{
    records->starts.items[record] = records->cells.size;
    uint8_t *head = buffer_extend(&records->cells, 1 + size_of_lengths(records));
    *head++ = is_copy;
    for (size_t byte = 0; byte <= records->has_long_cells; byte++)
        for (uint32_t fact = 0; fact < records->fact_count; fact++)
            *head++ = (uint8_t)(cells[fact].length >> 8 * byte);
    for (uint32_t fact = 0; fact < records->fact_count; fact++)
        buffer_append(&records->cells, cells[fact].text, cells[fact].length);
    (void)buffer_reserve(&records->cells, RECORD_SLACK);
}

void records_fill(struct records *records, uint32_t record, const struct cell *cells)
{
    hash_record(records, cells);
    store_cells(records, record, cells, !count_record(records, cells, 1));
}

void records_add(struct records *records, const struct cell *cells)
{
    heartbeat();
    array_push(&records->starts, RECORD_GONE);
    if (!cells)
        return;
    hash_record(records, cells);
    store_cells(records, records_count(records) - 1, cells, false);
    records->has_uncounted = true;
}

void records_count_last(struct records *records)
{
    if (!records->has_uncounted)
        return;
    struct cell cells[MOST_FACTS];
    uint32_t last = records_count(records) - 1;
    records_get(records, last, cells);
    records->cells.bytes[records->starts.items[last]] = (char)!count_record(records, cells, 1);
    records->has_uncounted = false;
}

void records_delete(struct records *records, uint32_t record)
{
    if (!records_have(records, record))
        return;
    struct cell cells[MOST_FACTS];
    records_get(records, record, cells);
    if (!records->has_uncounted) {
        hash_record(records, cells);
        count_record(records, cells, -1);
    }
    records->has_uncounted = false;
    size_t size = size_of(records, record);
    memset(lengths_of(records, record), 0, size);
    if (records->starts.items[record] + 1 + size == records->cells.size)
        records->cells.size -= 1 + size;
    records->starts.items[record] = RECORD_GONE;
}

void records_take_back(struct records *records)
{
    records_delete(records, records_count(records) - 1);
    records->starts.count--;
}
