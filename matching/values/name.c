#include "matching/values/name.h"

#include <limits.h>

#include "matching/values/script.h"

#define MOST_WORDS 16

static void set_once(struct buffer *part, struct cell value)
{
    if (!part->size)
        cell_append(part, value);
}

/* Takes a title, a suffix or a particle off `rest`. A first word is never a suffix: there "Sr." is Senhor,
 * and "Junior" a given name. */
static bool take_affix(const struct name *name, const struct words *words, struct cell *rest, bool is_first)
{
    struct cell found = words_take_phrase(words, WORDS_TITLES, rest), ahead = *rest;
    if (cell_is(found, "mr") || cell_is(found, "mrs"))
        set_once(name->sex, cell_of_text(cell_is(found, "mr") ? "m" : "f"));
    if (found.length)
        return true;
    if ((found = words_take_phrase(words, WORDS_SUFFIXES, &ahead)).length) {
        if (is_first && !cell_is(cell_first_word(*rest), "sr"))
            return false;
        if (!is_first)
            set_once(name->suffix, found);
    } else if (!words_take_phrase(words, WORDS_PARTICLES, &ahead).length || !ahead.length) {
        return false;
    }
    *rest = ahead;
    return true;
}

/* The words of the name proper, which lie in `name->folded`. A lone word is always one of them. */
static uint32_t split_name(const struct name *name, const struct words *words, const char *text,
                           size_t length, struct cell *parts)
{
    struct cell rest = cell_fold_to_latin(name->folded, text, length), ahead = rest;
    if (cell_is(words_take_phrase(words, WORDS_TITLES, &ahead), "unnamed"))
        return 0;
    if (!memchr(rest.text, ' ', rest.length))
        return cell_split(rest, parts, 1);
    uint32_t count = 0;
    while (rest.length && count < MOST_WORDS) {
        /* "Main Reception" is a desk, and "Ana Paz, Reception" a person at one. */
        ahead = rest;
        if (count == 1 && cell_is(words_take_phrase(words, WORDS_TITLES, &ahead), "unnamed") && !ahead.length)
            return 0;
        if (count && cell_is(words_find(words, WORDS_TITLES, cell_first_word(rest)), "twin"))
            return 0;
        if (take_affix(name, words, &rest, !count))
            continue;
        struct cell word = cell_take_word(&rest);
        /* O'Brien and Mc Donald are one word, in which a space does not count. */
        if (rest.length > 2 && (cell_is(word, "mc") || (cell_is(word, "o") && memchr(text, '\'', length))))
            word.length += 1 + cell_take_word(&rest).length;
        parts[count++] = word;
    }
    return count;
}

static void append_word(struct buffer *part, struct cell word)
{
    if (part->size)
        buffer_append_byte(part, ' ');
    cell_append_joined(part, word);
}

static void append_words(struct buffer *part, const struct cell *words, uint32_t count, bool joined)
{
    for (uint32_t i = 0; i < count; i++)
        if (joined && i)
            cell_append_joined(part, words[i]);
        else
            append_word(part, words[i]);
}

void name_add_given(const struct name *name, const struct words *words, const char *text)
{
    struct cell parts[MOST_WORDS];
    uint32_t count = split_name(name, words, text, strlen(text), parts), own = 0;
    if (count && !name->given->size)
        own = script_name_order(text) == NAME_ONE_LETTER_FAMILY ? count : 1;
    append_words(name->given, parts, own, true);
    append_words(name->middle, parts + own, count - own, false);
}

void name_add_middle(const struct name *name, const struct words *words, const char *text)
{
    struct cell parts[MOST_WORDS];
    append_words(name->middle, parts, split_name(name, words, text, strlen(text), parts), false);
}

void name_add_family(const struct name *name, const struct words *words, const char *text)
{
    struct cell parts[MOST_WORDS];
    append_words(name->family, parts, split_name(name, words, text, strlen(text), parts), false);
}

void name_add_affixes(const struct name *name, const struct words *words, const char *text)
{
    for (struct cell rest = cell_fold(name->folded, text, strlen(text)); rest.length;)
        if (!take_affix(name, words, &rest, false))
            cell_take_word(&rest);
}

/* Whether another column has given this word already. */
static bool is_known(const struct name *name, struct cell word)
{
    return cell_has_word(cell_of(name->given), word) || cell_has_word(cell_of(name->family), word) ||
           cell_has_word(cell_of(name->middle), word);
}

static void add_in_order(const struct name *name, const struct cell *parts, uint32_t count)
{
    if (count && !name->given->size && !is_known(name, parts[0]))
        append_word(name->given, parts[0]);
    if (count > 1 && !name->family->size)
        append_word(name->family, parts[count - 1]);
    for (uint32_t i = 1; i + 1 < count; i++)
        if (!is_known(name, parts[i]))
            append_word(name->middle, parts[i]);
}

/* The length of the family name where it leads, or 0. */
static size_t leading_family(const struct name *name, const struct words *words, const char *text)
{
    enum name_order order = script_name_order(text);
    if (order == NAME_ONE_LETTER_FAMILY)
        return (unsigned char)*text >= 0xf0 ? 4 : 3;
    const char *end = strchr(text, order == NAME_FAMILY_FIRST ? ' ' : ',');
    if (!end && order == NAME_FAMILY_FIRST)
        end = strstr(text, "\u3000");
    if (!end)
        return 0;
    /* In "John Smith, Jr." the comma is no sign of order. */
    struct cell rest = cell_fold(name->folded, end, strlen(end));
    while (rest.length && take_affix(name, words, &rest, false))
        ;
    return rest.length ? (size_t)(end - text) : 0;
}

/* The length of the first word, if it is a family name such as Nguyen and the last word is none. */
static size_t listed_leading_family(const struct name *name, const struct words *words, const char *text)
{
    size_t length = strcspn(text, " ");
    if (!text[length] || !words_have(words, WORDS_LEADING_NAMES, cell_fold(name->folded, text, length)))
        return 0;
    struct cell last = cell_last_word(cell_fold(name->folded, text, strlen(text)));
    return words_have(words, WORDS_FAMILY_NAMES, last) && !words_have(words, WORDS_LEADING_NAMES, last)
               ? 0
               : length;
}

static bool is_patronymic(struct cell word)
{
    return word.length > 5 && (cell_is(cell_end(word, 4), "vich") || cell_is(cell_end(word, 3), "vna"));
}

/* The given name comes last, as in Vietnamese. Middle names that are also particles are lost. */
static void add_in_reverse(const struct name *name, const struct words *words, const char *text,
                           size_t family)
{
    struct cell parts[MOST_WORDS];
    append_words(name->family, parts, split_name(name, words, text, family, parts), false);
    uint32_t count = split_name(name, words, text + family, strlen(text + family), parts);
    if (!count)
        return;
    append_word(name->given, parts[count - 1]);
    append_words(name->middle, parts, count - 1, false);
}

void name_add_full(const struct name *name, const struct words *words, const char *text)
{
    struct cell parts[MOST_WORDS];
    size_t family = leading_family(name, words, text),
           listed = family || name->given->size || name->family->size
                        ? 0
                        : listed_leading_family(name, words, text);
    if (listed) {
        add_in_reverse(name, words, text, listed);
        return;
    }
    uint32_t count = split_name(name, words, text, family ? family : strlen(text), parts);
    if (!family && count == 3 && is_patronymic(parts[2]) && !is_patronymic(parts[1]) &&
        !words_have_given_name(words, parts[0])) {
        add_in_order(name, (struct cell[]){parts[1], parts[2], parts[0]}, count);
    } else if (!family) {
        add_in_order(name, parts, count);
    } else if (!name->given->size && !name->family->size) {
        append_words(name->family, parts, count, false);
        name_add_given(name, words, text + family + strspn(text + family, ", "));
    }
}

/* The letter that stands for the sound at `word[at]`, or a space if it is silent. Which letter comes next
 * cannot be predicted, so there is a table in place of branches. */
static inline char sound_at(struct cell word, uint32_t at)
{
    static const signed char shifts[UCHAR_MAX + 1] = {
        ['c'] = 'k' - 'c', ['h'] = ' ' - 'h', ['j'] = 'i' - 'j', ['q'] = 'k' - 'q', ['v'] = 'f' - 'v',
        ['w'] = 'f' - 'w', ['x'] = 'k' - 'x', ['y'] = 'i' - 'y', ['z'] = 's' - 'z'};
    char letter = word.text[at], next = word.text[at + (at + 1 < word.length)];
    if (letter == 'p' && next == 'h')
        return 'f';
    if (letter == 'c' && (next == 'e' || next == 'i' || next == 'y'))
        return 's';
    return (char)(!at && letter == 'h' ? 'h' : letter + shifts[(unsigned char)letter]);
}

bool name_may_sound_alike(struct cell a, struct cell b)
{
    char x = sound_at(a, 0), y = sound_at(b, 0);
    return x == y || (is_vowel(x) && is_vowel(y));
}

/* A run of vowels within the word counts as one, whichever they are. A last vowel stays, since it often tells
 * a sister from her brother. */
struct cell name_sound(struct cell word, char room[SOUND_MOST_BYTES])
{
    uint32_t length = 0;
    char last = 0, written = 0;
    for (uint32_t at = 0; at < word.length && length + 1 < SOUND_MOST_BYTES; at++) {
        static const bool vowels[UCHAR_MAX + 1] = {['a'] = 1, ['e'] = 1, ['i'] = 1, ['o'] = 1, ['u'] = 1};
        char sound = sound_at(word, at);
        if (sound == ' ')
            continue;
        last = sound;
        room[length] = (char)(sound + vowels[(unsigned char)sound] * ('*' - sound));
        bool is_new = room[length] != written;
        written = room[length];
        length += is_new;
    }
    if (length && is_vowel(last))
        room[length - 1] = last;
    return (struct cell){room, length};
}
