#include "datasets/change.h"

#define NOWHERE SIZE_MAX

/* The letters and the number pad. Borders of spaces give each key four places around it. */
#define KEYBOARD_WIDTH 11
static const char keyboard[] = "           "
                               " qwertyuiop"
                               " asdfghjkl "
                               " zxcvbnm   "
                               "           "
                               " 789       "
                               " 456       "
                               " 123       "
                               " 0         "
                               "           ";

/* Not <ctype.h>, whose answers depend on the locale. */
static bool is_capital(char byte)
{
    return byte >= 'A' && byte <= 'Z';
}

static bool is_digit(char byte)
{
    return byte >= '0' && byte <= '9';
}

static bool continues_character(char byte)
{
    return ((unsigned char)byte & 0xc0) == 0x80;
}

static size_t character_size(const char *at)
{
    size_t size = 1;
    while (continues_character(at[size]))
        size++;
    return size;
}

static bool is_key(const char *at)
{
    return is_digit(*at) || is_capital(*at) || (*at >= 'a' && *at <= 'z');
}

static bool is_space(const char *at)
{
    return *at == ' ';
}

static bool is_letter_or_digit(const char *at)
{
    return is_key(at) || (unsigned char)*at >= 0xc0;
}

static bool starts_pair(const char *at)
{
    return is_letter_or_digit(at) && is_letter_or_digit(at + character_size(at));
}

static bool starts_unequal_pair(const char *at)
{
    return starts_pair(at) && strncmp(at, at + character_size(at), character_size(at));
}

/* One of the places that fit, all equally likely, or NOWHERE. */
static size_t pick_place(const char *text, bool (*fits)(const char *at), struct random *random)
{
    size_t place = NOWHERE;
    uint32_t seen = 0;
    for (size_t i = 0; text[i]; i++)
        if (fits(text + i) && !random_below(random, ++seen))
            place = i;
    return place;
}

/* A key beside, above or below `key`, in the same case. */
static char neighbour_of(char key, struct random *random)
{
    static const int steps[] = {-1, 1, -KEYBOARD_WIDTH, KEYBOARD_WIDTH};
    int shift = is_capital(key) ? 'a' - 'A' : 0;
    const char *at = strchr(keyboard, key + shift), *neighbour;
    do
        neighbour = at + steps[random_below(random, COUNT_OF(steps))];
    while (*neighbour == ' ');
    return (char)(*neighbour - shift);
}

static void splice(struct buffer *cell, size_t at, size_t removed, const char *added, size_t length)
{
    buffer_reserve(cell, length);
    memmove(cell->bytes + at + length, cell->bytes + at + removed, cell->size - at - removed);
    memcpy(cell->bytes + at, added, length);
    cell->size = cell->size + length - removed;
}

/* Moves the `length` bytes at `from` to just before `end`, and what lay between to the front. */
static void rotate(char *from, size_t length, char *end)
{
    while (length--) {
        char first = *from;
        memmove(from, from + 1, (size_t)(end - from - 1));
        end[-1] = first;
    }
}

static void insert_key(struct buffer *cell, size_t at, struct random *random)
{
    char key = neighbour_of(cell->bytes[at], random);
    splice(cell, at + random_below(random, 2), 0, &key, 1);
}

static void delete_one_of_pair(struct buffer *cell, size_t at, struct random *random)
{
    at += random_below(random, 2) * character_size(cell->bytes + at);
    splice(cell, at, character_size(cell->bytes + at), "", 0);
}

static void transpose(char *first)
{
    char *second = first + character_size(first);
    rotate(first, character_size(first), second + character_size(second));
}

/* Swaps the words on either side of the space at `at`. False if they are the same. */
static bool swap_words(char *text, size_t at)
{
    char *first = text + at, *second = first + 1, *end = second + strcspn(second, " ");
    while (first > text && first[-1] != ' ')
        first--;
    size_t first_length = (size_t)(second - 1 - first), second_length = (size_t)(end - second);
    if (first_length == second_length && !memcmp(first, second, first_length))
        return false;
    rotate(first, first_length + 1, end);
    rotate(first + second_length, first_length, end);
    return true;
}

static bool respell(struct buffer *cell, const struct spelling *spellings, struct random *random)
{
    const struct spelling *chosen = NULL;
    size_t place = 0;
    for (uint32_t seen = 0; spellings->from; spellings++) {
        const char *found = strstr(cell->bytes, spellings->from);
        if (found && !random_below(random, ++seen)) {
            chosen = spellings;
            place = (size_t)(found - cell->bytes);
        }
    }
    if (chosen)
        splice(cell, place, strlen(chosen->from), chosen->to, strlen(chosen->to));
    return chosen;
}

static bool change_at(struct buffer *cell, enum change change, size_t at, struct random *random)
{
    char *text = cell->bytes;
    switch (change) {
    case CHANGE_INSERT:
        insert_key(cell, at, random);
        return true;
    case CHANGE_DELETE:
        delete_one_of_pair(cell, at, random);
        return true;
    case CHANGE_SUBSTITUTE:
        text[at] = neighbour_of(text[at], random);
        return true;
    case CHANGE_TRANSPOSE:
        transpose(text + at);
        return true;
    case CHANGE_SWAP_WORDS:
        return swap_words(text, at);
    case CHANGE_SPLIT:
        splice(cell, at + character_size(text + at), 0, " ", 1);
        return true;
    case CHANGE_JOIN:
        splice(cell, at, 1, "", 0);
        return true;
    case CHANGE_DROP_WORD:
        splice(cell, at, 1 + strcspn(text + at + 1, " "), "", 0);
        return true;
    default:
        return false;
    }
}

bool change_cell(struct buffer *cell, enum change change, const struct spelling *spellings,
                 struct random *random)
{
    static bool (*const places[CHANGE_COUNT])(const char *at) = {
        [CHANGE_INSERT] = is_key,       [CHANGE_DELETE] = starts_pair,
        [CHANGE_SUBSTITUTE] = is_key,   [CHANGE_TRANSPOSE] = starts_unequal_pair,
        [CHANGE_SWAP_WORDS] = is_space, [CHANGE_SPLIT] = starts_pair,
        [CHANGE_JOIN] = is_space,       [CHANGE_DROP_WORD] = is_space,
    };
    const char *text = buffer_text(cell);
    if (change == CHANGE_RESPELL)
        return respell(cell, spellings, random);
    if (change == CHANGE_ERASE) {
        cell->size = 0;
        return *text;
    }
    size_t at = places[change] ? pick_place(text, places[change], random) : NOWHERE;
    return at != NOWHERE && change_at(cell, change, at, random);
}
