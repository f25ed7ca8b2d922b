#include "matching/relations/address_book.h"

#include "common/base/thread_pool.h"
#include "matching/facts/catalogue.h"
#include "matching/records/normalizer.h"

#define MOST_CLUES 16
#define SLICE_RECORDS 512
#define MOST_SLICES 64

/* What one thread makes of some waiting records. */
struct slice {
    ARRAY(struct address_entry) entries;
    ARRAY(struct clue) clues;
};

struct reading {
    struct address_book *book;
    struct slice slices[MOST_SLICES];
};

static bool gives_clues(const struct model *model, uint32_t fact)
{
    return model_has_rival(model, RIVAL_RELATIVE) && fact_has(&model->facts, fact, FACT_OF_OCCUPANT) &&
           !fact_has(&model->facts, fact, FACT_COMMON | FACT_DERIVED | FACT_BAG);
}

static bool is_needed(const struct model *model, uint32_t column)
{
    const struct role *role = column_reading(&model->profile.columns[column]);
    uint32_t fact = model->facts.destinations[column].own;
    return role_has(role, ROLE_OF_ADDRESS | ROLE_OF_NAME) ||
           (fact < facts_count(&model->facts) && gives_clues(model, fact));
}

void address_book_open(struct address_book *book, const struct model *model, uint32_t threads)
{
    *book = (struct address_book){.model = model, .threads = threads};
    for (uint32_t fact = 0; fact < facts_count(&model->facts); fact++)
        book->has_streets |= facts_type(&model->facts, fact)->address_part == ADDRESS_STREET;
    for (uint32_t column = 0; column < model->profile.column_count; column++)
        if (is_needed(model, column))
            array_push(&book->columns, column);
}

void address_book_close(struct address_book *book)
{
    array_free(&book->waiting);
    text_pool_free(&book->values);
    array_free(&book->columns);
    array_free(&book->entries);
    array_free(&book->clues);
}

static uint32_t shorten(uint64_t hash)
{
    return hash ? (uint32_t)(hash >> 32) | 1 : 0;
}

/* Of several streets the first counts, since the others are second lines or other addresses. */
static bool read_address(const struct address_book *book, const struct cell *cells,
                         struct address_entry *entry)
{
    const struct facts *facts = &book->model->facts;
    uint64_t parts[ADDRESS_PART_COUNT] = {0};
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        enum address_part part = facts_type(facts, fact)->address_part;
        if (part != ADDRESS_NONE && cells[fact].length && (part != ADDRESS_STREET || !parts[part]))
            parts[part] += cell_hash(cells[fact]);
    }
    entry->door = mix_u64(parts[ADDRESS_STREET]) + parts[ADDRESS_HOUSE];
    entry->has_house = parts[ADDRESS_HOUSE];
    entry->postcode = shorten(parts[ADDRESS_POSTCODE]);
    entry->areas = shorten(parts[ADDRESS_AREA]);
    entry->flat = shorten(parts[ADDRESS_FLAT]);
    return parts[ADDRESS_STREET];
}

/* A firm in a list of people has none of the facts that tell people apart. */
static void read_occupant(const struct address_book *book, const struct cell *cells,
                          struct address_entry *entry, struct slice *slice)
{
    const struct facts *facts = &book->model->facts;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        entry->is_person |= model_has_rival(book->model, RIVAL_RELATIVE) && cells[fact].length &&
                            fact_has(facts, fact, FACT_INDIVIDUAL);
        if (!gives_clues(book->model, fact))
            continue;
        for (struct cell rest = cells[fact]; rest.length && entry->clue_count < MOST_CLUES;
             entry->clue_count++)
            array_push(&slice->clues, {fact, shorten(cell_hash(cell_take_word(&rest)))});
    }
}

static void read_slice(void *context, uint32_t thread, size_t number, size_t end)
{
    (void)thread, (void)end;
    const struct address_book *book = ((const struct reading *)context)->book;
    const struct model *model = book->model;
    struct slice slice = {0};
    struct normalizer normalizer;
    normalizer_open(&normalizer, &model->profile, &model->facts, &model->words);
    const char *values[RECORD_MOST_FIELDS];
    for (uint32_t column = 0; column < model->profile.column_count; column++)
        values[column] = "";
    for (size_t row = number * SLICE_RECORDS;
         row < min_size((number + 1) * SLICE_RECORDS, book->waiting.count); row++) {
        for (size_t i = 0; i < book->columns.count; i++) {
            const char *value = text_pool_get(&book->values, (uint32_t)(row * book->columns.count + i));
            values[book->columns.items[i]] = schema_is_missing(model->profile.schema, value) ? "" : value;
        }
        const struct cell *cells = normalizer_read(&normalizer, values);
        struct address_entry entry = {.record = book->waiting.items[row],
                                      .first_clue = (uint32_t)slice.clues.count};
        if (!read_address(book, cells, &entry))
            continue;
        read_occupant(book, cells, &entry, &slice);
        array_push(&slice.entries, entry);
    }
    normalizer_close(&normalizer);
    ((struct reading *)context)->slices[number] = slice;
}

static void keep_slice(void *context, uint32_t thread, size_t number, size_t end)
{
    (void)thread, (void)end;
    struct address_book *book = ((struct reading *)context)->book;
    struct slice *slice = &((struct reading *)context)->slices[number];
    for (size_t i = 0; i < slice->entries.count; i++) {
        slice->entries.items[i].first_clue += (uint32_t)book->clues.count;
        array_push(&book->entries, slice->entries.items[i]);
    }
    for (size_t i = 0; i < slice->clues.count; i++)
        array_push(&book->clues, slice->clues.items[i]);
    array_free(&slice->entries);
    array_free(&slice->clues);
}

void address_book_flush(struct address_book *book)
{
    size_t slices = (book->waiting.count + SLICE_RECORDS - 1) / SLICE_RECORDS;
    struct thread_pool *pool = thread_pool_open(slices > 1 ? book->threads : 1);
    thread_pool_run_then(pool, slices, read_slice, keep_slice, &(struct reading){.book = book});
    thread_pool_close(pool);
    book->waiting.count = 0;
    if (book->values.text.size)
        explicit_bzero(book->values.text.bytes, book->values.text.size);
    text_pool_clear(&book->values);
}

void address_book_add(struct address_book *book, const struct record *record)
{
    const struct schema *schema = book->model->profile.schema;
    for (size_t i = 0; i < book->columns.count; i++) {
        const char *value = record->fields[schema->evidence.items[book->columns.items[i]]];
        text_pool_add(&book->values, value, strlen(value));
    }
    array_push(&book->waiting, record->number);
    if (book->waiting.count == (size_t)MOST_SLICES * SLICE_RECORDS)
        address_book_flush(book);
}
