#include "spout/reject_search.h"

#include "spout/pieces.h"

struct wanted_piece {
    u32_array people;  /* who have it */
    uint32_t last_row; /* in which it was counted */
};

struct sought_person {
    size_t length, found; /* of their pieces: all, and those in `last_row` */
    uint32_t last_row;
};

/* Gives the piece to the person who was added last. */
static void want(struct reject_search *search, struct piece piece)
{
    uint32_t number = dictionary_add(&search->pieces, piece.start, piece.length);
    if (number == search->wanted.count)
        array_push(&search->wanted, {0});
    array_push(&search->wanted.items[number].people, (uint32_t)search->people.count - 1);
    search->people.items[search->people.count - 1].length += piece.length;
}

void reject_search_add_id(struct reject_search *search, const char *id)
{
    const char *colon = strrchr(id, ':');
    array_push(&search->people, {0});
    for (struct piece piece = {colon ? colon + 1 : id, 0}; piece_next(&piece);)
        want(search, piece);
}

void reject_search_add_record(struct reject_search *search, const struct schema *schema,
                              const struct record *record)
{
    array_push(&search->people, {0});
    for (size_t i = 0; i < schema->evidence.count; i++) {
        const char *value = record->fields[schema->evidence.items[i]];
        for (struct piece piece = {value, 0}; !schema_is_missing(schema, value) && piece_next(&piece);)
            want(search, piece);
    }
}

void reject_search_free(struct reject_search *search)
{
    dictionary_free(&search->pieces);
    for (size_t i = 0; i < search->wanted.count; i++)
        array_free(&search->wanted.items[i].people);
    array_free(&search->wanted);
    array_free(&search->people);
}

bool reject_search_finds(struct reject_search *search, const char *row)
{
    search->rows++;
    for (struct piece piece = {row, 0}; piece_next(&piece);) {
        uint32_t number = dictionary_find(&search->pieces, piece.start, piece.length);
        if (number == DICTIONARY_ABSENT || search->wanted.items[number].last_row == search->rows)
            continue;
        struct wanted_piece *wanted = &search->wanted.items[number];
        wanted->last_row = search->rows;
        for (size_t i = 0; i < wanted->people.count; i++) {
            struct sought_person *person = &search->people.items[wanted->people.items[i]];
            person->found = (person->last_row == search->rows ? person->found : 0) + piece.length;
            person->last_row = search->rows;
            if (2 * person->found > person->length)
                return true;
        }
    }
    return false;
}
