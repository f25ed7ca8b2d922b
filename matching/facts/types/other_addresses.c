/* An entity's former or further addresses: a set with a word for each, its house and the beginning of its
 * street. Any of them may be the other record's address, or one of its others. */
#include <stdlib.h>

#include "matching/compare/comparer.h"
#include "matching/facts/catalogue.h"
#include "matching/profile/column_stats.h"
#include "matching/values/address.h"

#define SHORTEST_STREET_NAME 3 /* a shorter first word, as in "N Main St", is followed by the name */

enum {
    SHARED,
    NONE_SHARED,
};

static const struct level levels[] = {
    [SHARED] = LEVEL("equal", 0.6, 0.0001, SAME), [NONE_SHARED] = LEVEL("different", 0.4, 0, NONE)};

enum {
    USES_HOUSE,
    USES_STREET,
};

/* The word for an address, in `room`; or an empty cell if it lacks a house or a street. */
static struct cell word_for(struct cell house, struct cell street, char room[3 * CELL_MOST_BYTES])
{
    if (!house.length || !street.length)
        return NO_CELL;
    struct cell first = cell_take_word(&street),
                parts[] = {house, first,
                           first.length < SHORTEST_STREET_NAME ? cell_first_word(street) : NO_CELL};
    uint32_t length = 0;
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        struct cell part = cell_cut(parts[i], CELL_MOST_BYTES);
        memcpy(room + length, part.text, part.length);
        length += part.length;
    }
    return (struct cell){room, length};
}

/* Where the two have one address now, their others add nothing. */
static void compare_addresses(struct field field, struct agreement *agreements)
{
    struct field house = field_used(field, USES_HOUSE), street = field_used(field, USES_STREET);
    char rooms[2][3 * CELL_MOST_BYTES];
    struct cell a = word_for(field_a(house), field_a(street), rooms[0]),
                b = word_for(field_b(house), field_b(street), rooms[1]), of_a = field_a(field),
                of_b = field_b(field);
    struct cell shared = cell_has_word(of_a, b) ? b : cell_has_word(of_b, a) ? a : NO_CELL;
    for (struct cell rest = of_a; rest.length && !shared.length;) {
        struct cell word = cell_take_word(&rest);
        shared = cell_has_word(of_b, word) ? word : NO_CELL;
    }
    bool can_share = (of_a.length && (b.length || of_b.length)) || (of_b.length && a.length);
    agreements[field.fact] = !can_share || (a.length && cells_identical(a, b)) ? agreement_at(LEVEL_MISSING)
                             : shared.length ? agreement_of(SHARED, rarity_of(field, shared))
                                             : agreement_at(NONE_SHARED);
}

static const struct fact_type other_addresses_fact = {
    .name = "other_addresses",
    .traits = FACT_SINGLE | FACT_OF_OCCUPANT | FACT_DERIVED | FACT_UNIQUE,
    LEVELS(levels),
    .sharing = {[RIVAL_RELATIVE] = SHARED_ALWAYS,
                [RIVAL_TWIN] = SHARED_ALWAYS,
                [RIVAL_NEIGHBOUR] = SHARED_SELDOM,
                [RIVAL_BRANCH] = SHARED_SELDOM,
                [RIVAL_LOOK_ALIKE] = SHARED_SELDOM},
    .uses = {[USES_HOUSE] = &house_fact, [USES_STREET] = &street_fact},
    .compare_records = compare_addresses,
};

/* Adds each address in the text to the set. */
static void read_into(struct buffer *set, const struct role_input *input, const char *text)
{
    struct buffer parts[4] = {0}, folded = {0};
    char room[3 * CELL_MOST_BYTES];
    for (size_t length; *text && set->size < CELL_MOST_BYTES; text += length + (text[length] != '\0')) {
        char *one = memory_copy_text(text, length = address_first_length(input->words, text));
        address_read((struct address){parts, parts + 1, parts + 2, parts + 3}, input->words, one,
                     cell_fold(&folded, one, length), input->scratch);
        cell_append(set, word_for(cell_of(&parts[0]), cell_of(&parts[3]), room));
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            buffer_free(&parts[i]);
        free(one);
    }
    buffer_free(&folded);
}

static void read_former(const struct role_input *input)
{
    read_into(input->own, input, input->text);
}

const struct role former_address_role = {
    .name = "former_address",
    .traits = ROLE_NOT_IN_WHOLE,
    .fact = &other_addresses_fact,
    .read = read_former,
};

/* The first is read as the address, and the rest as the others. */
static void read_several(const struct role_input *input)
{
    size_t length = address_first_length(input->words, input->text);
    char *text = memory_copy_text(input->text, length);
    struct buffer folded = {0};
    struct role_input first = *input;
    first.text = text;
    first.folded = cell_fold(&folded, text, length);
    address_role.read(&first);
    buffer_free(&folded);
    free(text);
    if (input->text[length])
        read_into(input->texts[3], input, input->text + length + 1);
}

static bool has_several(const struct sampled_value *value)
{
    return value->digits > 1 && value->text[address_first_length(value->words, value->text)];
}

const struct role addresses_role = {
    .name = "addresses",
    .traits = ROLE_OF_ADDRESS | ROLE_IDENTIFIES | ROLE_MAY_BE_RARE | ROLE_STANDS_IN,
    .looks_like = has_several,
    .fact = &street_fact,
    .parts = {&house_fact, &unit_fact, &postcode_fact, &other_addresses_fact},
    .writes = {&house_fact, &unit_fact, &postcode_fact, &other_addresses_fact},
    .read_order = 1,
    .read = read_several,
};
