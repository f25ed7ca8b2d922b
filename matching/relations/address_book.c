#include "matching/relations/address_book.h"

#include "common/containers/hash.h"
#include "matching/facts/catalogue.h"

#define MOST_CLUES 16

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

void address_book_open(struct address_book *book, const struct model *model)
{
    *book = (struct address_book){.model = model};
    normalizer_open(&book->normalizer, &model->profile, &model->facts, &model->words);
    for (uint32_t fact = 0; fact < facts_count(&model->facts); fact++)
        book->has_streets |= facts_type(&model->facts, fact)->address_part == ADDRESS_STREET;
    for (uint32_t column = 0; column < model->profile.column_count; column++) {
        book->values[column] = "";
        if (is_needed(model, column))
            array_push(&book->columns, column);
    }
}

void address_book_close(struct address_book *book)
{
    normalizer_close(&book->normalizer);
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
static void read_occupant(struct address_book *book, const struct cell *cells, struct address_entry *entry)
{
    const struct facts *facts = &book->model->facts;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++) {
        entry->is_person |= model_has_rival(book->model, RIVAL_RELATIVE) && cells[fact].length &&
                            fact_has(facts, fact, FACT_INDIVIDUAL);
        if (!gives_clues(book->model, fact))
            continue;
        for (struct cell rest = cells[fact]; rest.length && entry->clue_count < MOST_CLUES;
             entry->clue_count++)
            array_push(&book->clues, {fact, shorten(cell_hash(cell_take_word(&rest)))});
    }
}

void address_book_add(struct address_book *book, const struct record *record)
{
    const struct schema *schema = book->model->profile.schema;
    for (size_t i = 0; i < book->columns.count; i++) {
        const char *value = record->fields[schema->evidence.items[book->columns.items[i]]];
        book->values[book->columns.items[i]] = schema_is_missing(schema, value) ? "" : value;
    }
    const struct cell *cells = normalizer_read(&book->normalizer, book->values);
    struct address_entry entry = {.record = record->number, .first_clue = (uint32_t)book->clues.count};
    if (!read_address(book, cells, &entry))
        return;
    read_occupant(book, cells, &entry);
    array_push(&book->entries, entry);
}
