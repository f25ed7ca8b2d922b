#include "matching/search/keys.h"

#include "common/base/numbers.h"
#include "matching/values/date.h"
#include "matching/values/email.h"
#include "matching/values/name.h"

#define PHONE_DIGITS 7 /* the last ones, which stay when an area code is left out */
#define MOST_NAME_WORDS 24
#define MOST_TEXT_WORDS 48
#define STEM 4 /* letters at each end of a long word; one typing error spares one end */

enum salt {
    SALT_VALUE = 1,
    SALT_WORD,
    SALT_BEGINNING,
    SALT_END,
    SALT_PAIR,
    SALT_HALVES,
    SALT_DECISIVE,
};

static void add(u32_array *keys, enum salt salt, uint64_t hash)
{
    array_push(keys, (uint32_t)mix_u64(hash + salt));
}

/* The two may stand in either order, as names in the wrong columns do. 0 stands for a missing part. */
static void add_pair(u32_array *keys, uint64_t a, uint64_t b)
{
    if (a && b)
        add(keys, SALT_PAIR, a + b);
}

static uint64_t hash_of(struct cell cell)
{
    return cell.length ? cell_hash(cell) | 1 : 0;
}

static uint64_t hash_of_sound(struct cell word)
{
    char room[SOUND_MOST_BYTES];
    return word.length > 1 ? hash_of(name_sound(word, room)) : 0;
}

static struct cell end_of(struct cell cell, uint32_t length)
{
    length = min_u32(length, cell.length);
    return (struct cell){cell.text + cell.length - length, length};
}

static struct cell beginning_of(struct cell cell, uint32_t length)
{
    return (struct cell){cell.text, min_u32(length, cell.length)};
}

static struct cell last_word(struct cell rest)
{
    struct cell word = NO_CELL;
    while (rest.length)
        word = cell_take_word(&rest);
    return word;
}

/* A typing error in each of a given name, a family name and a birth date leaves one half of each as it was.
 */
static void add_halves(u32_array *keys, struct cell given, struct cell family, uint64_t date)
{
    if (given.length < 2 || family.length < 2)
        return;
    uint64_t givens[] = {hash_of(beginning_of(given, 2)), 5 * hash_of(end_of(given, 2))};
    uint64_t families[] = {hash_of(beginning_of(family, 2)), 5 * hash_of(end_of(family, 2))};
    for (unsigned choice = 0; choice < 4; choice++)
        add(keys, SALT_HALVES, givens[choice & 1] + families[choice >> 1] + date);
}

/* Whether the rows have more than a name and a birth to be found by. */
static bool has_contacts(const struct facts *facts)
{
    return facts->single[FACT_EMAIL] != NO_FACT || facts->single[FACT_PHONE] != NO_FACT ||
           facts_find(facts, FACT_STREET) != NO_FACT;
}

static struct cell single(const struct facts *facts, const struct cell *cells, enum fact_kind kind)
{
    uint32_t fact = kind < SINGLE_FACT_COUNT ? facts->single[kind] : facts_find(facts, kind);
    return fact == NO_FACT ? NO_CELL : cells[fact];
}

static void add_person(u32_array *keys, const struct facts *facts, const struct words *words,
                       const struct cell *cells)
{
    struct cell given = cell_first_word(single(facts, cells, FACT_GIVEN)),
                family = single(facts, cells, FACT_FAMILY);
    struct cell birth = single(facts, cells, FACT_BIRTH), formal = words_find(words, WORDS_NICKNAMES, given);
    uint64_t given_sound = hash_of_sound(given), family_sound = hash_of_sound(last_word(family));
    uint64_t house = hash_of(single(facts, cells, FACT_HOUSE));
    add_pair(keys, given_sound, family_sound);
    add_pair(keys, hash_of_sound(formal), family_sound);
    if (memchr(family.text, ' ', family.length))
        add_pair(keys, given_sound, hash_of_sound(cell_first_word(family)));
    add_pair(keys, hash_of(birth), given_sound);
    add_pair(keys, hash_of(birth), family_sound);
    add_pair(keys, house,
             hash_of(beginning_of(single(facts, cells, FACT_STREET), 2)) + hash_of(beginning_of(family, 1)));
    add_pair(keys, house, hash_of_sound(cell_first_word(single(facts, cells, FACT_STREET))));
    add_pair(keys, hash_of(single(facts, cells, FACT_POSTCODE)), family_sound);
    if (birth.length == DATE_LENGTH) {
        add_halves(keys, given, family, hash_of(beginning_of(birth, 4)));
        add_halves(keys, given, family, 3 * hash_of(end_of(birth, 4)));
    }
    if (has_contacts(facts) && facts->single[FACT_BIRTH] != NO_FACT)
        return;
    add_halves(keys, given, family, 0);
    add_pair(keys, given_sound, 1);
    add_pair(keys, family_sound, 1);
    add_pair(keys, hash_of(birth), 1);
}

static void add_words(u32_array *keys, struct cell rest, uint32_t most, bool with_stems)
{
    for (; rest.length && most; most--) {
        struct cell word = cell_take_word(&rest);
        add(keys, SALT_WORD, cell_hash(word));
        if (with_stems && word.length > STEM) {
            add(keys, SALT_BEGINNING, cell_hash(beginning_of(word, STEM)));
            add(keys, SALT_END, cell_hash(end_of(word, STEM)));
        }
    }
}

uint32_t key_of_decisive(uint32_t fact, struct cell cell)
{
    return (uint32_t)mix_u64(cell_hash(cell) + SALT_DECISIVE + fact);
}

static void add_fact(u32_array *keys, const struct facts *facts, uint32_t fact, struct cell cell)
{
    switch (facts_kind(facts, fact)) {
    case FACT_EMAIL:
        while (cell.length) {
            struct cell address = cell_take_word(&cell);
            add(keys, SALT_VALUE, cell_hash(address));
            add(keys, SALT_VALUE, cell_hash(email_local_part(address)));
        }
        break;
    case FACT_PHONE:
        while (cell.length)
            add(keys, SALT_VALUE, cell_hash(end_of(cell_take_word(&cell), PHONE_DIGITS)));
        break;
    case FACT_ID:
    case FACT_POINT:
        add(keys, SALT_VALUE, cell_hash(cell));
        break;
    case FACT_NAME:
        add(keys, SALT_VALUE, cell_hash(cell));
        add_words(keys, cell, MOST_NAME_WORDS, true);
        break;
    case FACT_MODEL:
    case FACT_MIXED:
        add_words(keys, cell, MOST_NAME_WORDS, true);
        break;
    case FACT_LONG_TEXT:
    case FACT_WHOLE:
        add_words(keys, cell, facts->single[FACT_LEAD] != NO_FACT ? MOST_TEXT_WORDS : 0, false);
        break;
    case FACT_DECISIVE:
        array_push(keys, key_of_decisive(fact, cell));
        break;
    default:
        break;
    }
}

void keys_of(const struct facts *facts, const struct words *words, const struct cell *cells, u32_array *keys)
{
    keys->count = 0;
    for (uint32_t fact = 0; fact < facts_count(facts); fact++)
        if (cells[fact].length)
            add_fact(keys, facts, fact, cells[fact]);
    add_person(keys, facts, words, cells);
    sort_u32(keys->items, keys->count);
    keys->count = unique_u32(keys->items, keys->count);
}
