#include "matching/compare/person.h"

#include <stdlib.h>

#include "matching/compare/plain.h"
#include "matching/compare/spelling.h"
#include "matching/values/date.h"
#include "matching/values/email.h"
#include "matching/values/name.h"

#define SHORTEST_SHORT_FORM 3
#define SHORTEST_SOUND 4
/* A spelling with this many holders, and this share of the other spelling's, is a name in its own right. */
#define ESTABLISHED_HOLDERS 6
#define ESTABLISHED_SHARE 0.08F
#define UNHEARD_ONE_IN 2000
#define LONG_ADDRESS 18
#define SHORTEST_OWN_MAILBOX 6 /* "info" and "maria" are everyone's */

static bool is_spelt_umlaut(struct cell cell, uint32_t at)
{
    return at && at < cell.length && cell.text[at] == 'e' && strchr("aou", cell.text[at - 1]);
}

bool differ_by_umlauts(struct cell a, struct cell b)
{
    uint32_t i = 0, j = 0;
    while (i < a.length || j < b.length) {
        if (i < a.length && j < b.length && a.text[i] == b.text[j])
            i++, j++;
        else if (is_spelt_umlaut(a, i))
            i++;
        else if (is_spelt_umlaut(b, j))
            j++;
        else
            return false;
    }
    return true;
}

static bool sound_alike(struct cell a, struct cell b)
{
    char a_room[SOUND_MOST_BYTES], b_room[SOUND_MOST_BYTES];
    struct cell sound = name_sound(a, a_room);
    return sound.length >= SHORTEST_SOUND && cells_identical(sound, name_sound(b, b_room));
}

/* "Maria" and "Mario" are one edit apart, but neither is a slip for the other. */
static bool are_both_established(struct field field, struct cell a, struct cell b)
{
    uint32_t x = records_holders(field.records, field.fact, a),
             y = records_holders(field.records, field.fact, b);
    return min_u32(x, y) >= ESTABLISHED_HOLDERS &&
           (float)min_u32(x, y) >= ESTABLISHED_SHARE * (float)max_u32(x, y);
}

static struct agreement compare_names(struct field field, struct cell a, struct cell b)
{
    if ((*a.text ^ *b.text) & 0x80) /* one is in a script that has no Latin spelling */
        return agreement_of(LEVEL_MISSING, 0);
    struct agreement agreement = compare_texts(field, a, b);
    if (agreement.level != LEVEL_ONE_EDIT && agreement.level != LEVEL_CONTAINED && sound_alike(a, b))
        return near_agreement(field, LEVEL_VARIANT, a, b);
    if (agreement.level <= LEVEL_TWO_EDITS && are_both_established(field, a, b))
        agreement.level = agreement.level == LEVEL_ONE_EDIT ? LEVEL_NEAR : LEVEL_SIMILAR;
    return agreement;
}

/* "Wm" for William, "Mhd" for Mohamed: the first and the last letter, and some consonants between. */
static bool is_contraction(struct cell a, struct cell b)
{
    struct cell part = a.length < b.length ? a : b, whole = a.length < b.length ? b : a;
    if (part.length + 2 >= whole.length || *a.text != *b.text || a.text[a.length - 1] != b.text[b.length - 1])
        return false;
    uint32_t found = 1;
    for (uint32_t i = 1; i + 1 < whole.length && found + 1 < part.length; i++)
        found += whole.text[i] == part.text[found] && !strchr("aeiouy", whole.text[i]);
    return found + 1 == part.length;
}

struct agreement compare_given_names(struct field field, struct cell a, struct cell b)
{
    uint32_t shorter = min_u32(a.length, b.length);
    if (shorter == 1)
        return *a.text == *b.text ? agreement_of(LEVEL_INITIAL, BITS_PER_LETTER)
                                  : agreement_of(LEVEL_DIFFERENT, 0);
    bool is_short_form = shorter >= SHORTEST_SHORT_FORM && max_u32(a.length, b.length) > shorter + 1 &&
                         !memcmp(a.text, b.text, shorter);
    if (is_short_form || is_contraction(a, b) || words_share_a_line(field.words, WORDS_NICKNAMES, a, b))
        return near_agreement(field, LEVEL_VARIANT, a, b);
    bool is_ending = shorter > SHORTEST_SHORT_FORM && max_u32(a.length, b.length) > shorter + 2 &&
                     !memcmp(a.text + a.length - shorter, b.text + b.length - shorter, shorter);
    return is_ending ? near_agreement(field, LEVEL_CONTAINED, a, b) : compare_names(field, a, b);
}

struct agreement compare_family_names(struct field field, struct cell a, struct cell b)
{
    if (min_u32(a.length, b.length) == 1 && *a.text == *b.text)
        return agreement_of(LEVEL_INITIAL, BITS_PER_LETTER);
    return compare_names(field, a, b);
}

struct agreement compare_middle_names(struct field field, struct cell a, struct cell b)
{
    if (min_u32(a.length, b.length) > 1)
        return compare_texts(field, a, b);
    for (struct cell rest = a.length == 1 ? b : a; rest.length;)
        if (*cell_take_word(&rest).text == *(a.length == 1 ? a : b).text)
            return agreement_of(LEVEL_INITIAL, BITS_PER_LETTER);
    return agreement_of(LEVEL_DIFFERENT, 0);
}

static bool parts_agree(uint32_t a, uint32_t b)
{
    return !a || !b || a == b;
}

/* A date that lacks its day or its month is often worked out from an age, and so is a year or two off. */
static struct agreement compare_partial_births(struct field field, struct cell a, struct date one,
                                               struct date other)
{
    bool rest_agrees = parts_agree(one.month, other.month) && parts_agree(one.day, other.day);
    float rarity = (one.year && other.year ? rarity_of(field, (struct cell){a.text, 4}) : 0) +
                   (one.month && one.month == other.month ? 3.5F : 0) +
                   (one.day && one.day == other.day ? 4.9F : 0);
    int years = one.year && other.year ? abs((int)one.year - (int)other.year) : 0;
    if (!years && rest_agrees)
        return agreement_of(rarity > 0 ? LEVEL_CONTAINED : LEVEL_MISSING, rarity);
    if (!years && rarity > 0)
        return agreement_of(LEVEL_TWO_EDITS, rarity);
    if (!rest_agrees || years > 5)
        return agreement_of(LEVEL_DIFFERENT, 0);
    return agreement_of(years == 1 ? LEVEL_NEAR : years == 2 ? LEVEL_SIMILAR : LEVEL_SOME_WORDS, rarity);
}

struct agreement compare_births(struct field field, struct cell a, struct cell b)
{
    struct date one, other;
    if (!date_of_cell(a, &one) || !date_of_cell(b, &other))
        return compare_dates(field, a, b);
    if (!one.year || !one.month || !one.day || !other.year || !other.month || !other.day)
        return compare_partial_births(field, a, one, other);
    if (one.month == other.month && one.day == other.day && one.year % 100 == other.year % 100)
        return near_agreement(field, LEVEL_VARIANT, a,
                              b); /* a year of two digits, put in the wrong century */
    struct agreement agreement = compare_dates(field, a, b);
    if (agreement.level > LEVEL_ONE_EDIT &&
        (one.year == other.year) + (one.month == other.month) + (one.day == other.day) == 2)
        agreement.level = LEVEL_ONE_PART;
    return agreement;
}

static struct agreement closest(struct field field, struct cell a, struct cell b,
                                struct agreement compare(struct field, struct cell, struct cell))
{
    struct agreement best = agreement_of(LEVEL_DIFFERENT, 0);
    while (a.length) {
        struct cell one = cell_take_word(&a);
        for (struct cell rest = b; rest.length;) {
            struct cell other = cell_take_word(&rest);
            struct agreement agreement = cells_identical(one, other)
                                             ? agreement_of(LEVEL_EQUAL, rarity_of(field, one))
                                             : compare(field, one, other);
            if (agreement.level < best.level ||
                (agreement.level == best.level && agreement.rarity > best.rarity))
                best = agreement;
        }
    }
    return best;
}

static struct agreement compare_mailboxes(struct field field, struct cell a, struct cell b)
{
    struct cell x = email_local_part(a), y = email_local_part(b);
    struct spelling one, other;
    spelling_read(&one, a);
    spelling_read(&other, b);
    /* Namesakes' mailboxes differ in just their digits, so that is no typing error. */
    if (cells_identical(x, y) || !cells_differ_only_in_digits(a, b)) {
        if (spellings_within(&one, &other, 1))
            return near_agreement(field, LEVEL_ONE_EDIT, a, b);
        if (spellings_within(&one, &other, 2))
            return near_agreement(field, LEVEL_TWO_EDITS, a, b);
        if (min_u32(a.length, b.length) >= LONG_ADDRESS && spellings_within(&one, &other, 3))
            return near_agreement(field, LEVEL_SIMILAR, a, b);
    }
    return cells_identical(x, y) && x.length >= SHORTEST_OWN_MAILBOX
               ? near_agreement(field, LEVEL_VARIANT, a, b)
               : agreement_of(LEVEL_DIFFERENT, 0);
}

struct agreement compare_emails(struct field field, struct cell a, struct cell b)
{
    return closest(field, a, b, compare_mailboxes);
}

/* A number with and without its country code is the same number. */
static struct agreement compare_dialled(struct field field, struct cell a, struct cell b)
{
    struct agreement agreement = compare_codes(field, a, b);
    if (agreement.level == LEVEL_CONTAINED && min_u32(a.length, b.length) >= 9)
        agreement.level = LEVEL_EQUAL;
    return agreement;
}

struct agreement compare_phones(struct field field, struct cell a, struct cell b)
{
    return closest(field, a, b, compare_dialled);
}

static bool is_like(struct cell a, struct cell b)
{
    return a.length > 1 &&
           (a.length > SHORTEST_WITH_TYPO ? cells_one_edit_apart(a, b) : cells_identical(a, b));
}

static bool has_word_like(struct cell words, struct cell word)
{
    while (words.length)
        if (is_like(cell_take_word(&words), word))
            return true;
    return false;
}

struct written_name {
    struct cell given, middle, family;
};

/* Whether they have the same letters, in the same order or with the family name first. */
static bool are_split_otherwise(struct written_name a, struct written_name b)
{
    char text[2][4 * CELL_MOST_BYTES];
    uint32_t length = a.given.length + a.middle.length + a.family.length,
             other = b.given.length + b.middle.length + b.family.length;
    if (length > other + 2 || other > length + 2 || !a.given.length || !b.given.length)
        return false;
    for (int order = 0; order < 2; order++) {
        struct cell joined[2];
        for (int side = 0; side < 2; side++) {
            struct written_name name = side ? b : a;
            struct cell parts[] = {order ? name.family : NO_CELL, name.given, name.middle,
                                   order ? NO_CELL : name.family};
            joined[side] = (struct cell){text[side], 0};
            for (size_t i = 0; i < COUNT_OF(parts); joined[side].length += parts[i++].length)
                memcpy(text[side] + joined[side].length, parts[i].text, parts[i].length);
        }
        if (cells_equal(joined[0], joined[1]))
            return true;
    }
    return false;
}

static struct agreement agreement_across(struct field field, enum level level, struct cell a, struct cell b)
{
    return agreement_of(
        level, fminf(fminf(rarity_of(field, a), rarity_of(field, b)), BITS_PER_LETTER * (float)a.length));
}

void compare_name_orders(struct field field, const struct cell *a, const struct cell *b,
                         struct agreement *agreements)
{
    const uint32_t *single = field.records->facts->single;
    if (single[FACT_GIVEN] == NO_FACT || single[FACT_FAMILY] == NO_FACT)
        return;
    struct field given = {field.records, field.words, single[FACT_GIVEN]},
                 family = {field.records, field.words, single[FACT_FAMILY]};
    uint32_t middle = single[FACT_MIDDLE];
    struct written_name x = {a[given.fact], a[middle], a[family.fact]},
                        y = {b[given.fact], b[middle], b[family.fact]};
    struct agreement *first = &agreements[given.fact], *last = &agreements[family.fact];
    if (first->level == LEVEL_EQUAL && last->level == LEVEL_EQUAL)
        return;
    if (are_split_otherwise(x, y)) {
        *first = agreement_across(given, LEVEL_EQUAL, x.given, y.given);
        *last = agreement_across(family, LEVEL_EQUAL, x.family.length ? x.family : y.family, y.family);
        agreements[middle].level = LEVEL_MISSING;
    } else if (first->level > LEVEL_TWO_EDITS && is_like(x.given, y.family) && is_like(x.family, y.given)) {
        *first = agreement_across(given, LEVEL_SWAPPED, x.given, y.given);
        *last = agreement_across(family, LEVEL_EQUAL, x.family, y.family);
    }
    /* A married name pushes the old one into the middle, and some people go by their middle name. */
    if (last->level == LEVEL_DIFFERENT &&
        (has_word_like(x.middle, y.family) || has_word_like(y.middle, x.family))) {
        *last = agreement_across(family, LEVEL_CONTAINED, x.family, y.family);
        if (agreements[middle].level == LEVEL_DIFFERENT)
            agreements[middle].level = LEVEL_MISSING;
    }
    if (first->level == LEVEL_DIFFERENT &&
        (has_word_like(x.middle, y.given) || has_word_like(y.middle, x.given))) {
        *first = agreement_across(given, LEVEL_SWAPPED, x.given, y.given);
        agreements[middle].level = LEVEL_MISSING;
    }
}

static bool is_listed(struct field field, struct cell name)
{
    return words_have(field.words, WORDS_GIVEN_NAMES, name) ||
           words_have(field.words, WORDS_NICKNAMES, name) ||
           words_have(field.words, WORDS_FAMILY_NAMES, name);
}

static bool is_unheard_of(struct field field, struct cell name)
{
    return name.length == 1 || ((uint64_t)records_holders(field.records, field.fact, name) * UNHEARD_ONE_IN <
                                    records_filled(field.records, field.fact) &&
                                !is_listed(field, name));
}

static bool resemble(struct field field, struct cell a, struct cell b)
{
    struct spelling x, y;
    spelling_read(&x, a);
    spelling_read(&y, b);
    return min_u32(x.length, y.length) >= 3 &&
           spellings_within(&x, &y, min_u32(max_u32(x.length, y.length) / 2, 3)) &&
           !are_both_established(field, a, b) && !(is_listed(field, a) && is_listed(field, b));
}

void compare_garbled_names(struct field field, const struct cell *a, const struct cell *b,
                           struct agreement *agreements)
{
    for (enum fact_kind kind = FACT_GIVEN; kind <= FACT_FAMILY; kind += FACT_FAMILY - FACT_GIVEN) {
        uint32_t fact = field.fact = field.records->facts->single[kind];
        if (fact == NO_FACT || agreements[fact].level != LEVEL_DIFFERENT)
            continue;
        if (resemble(field, a[fact], b[fact]))
            agreements[fact] = near_agreement(field, LEVEL_RESEMBLES, a[fact], b[fact]);
        else if (kind == FACT_GIVEN && records_filled(field.records, fact) > UNHEARD_ONE_IN &&
                 (is_unheard_of(field, a[fact]) || is_unheard_of(field, b[fact])))
            agreements[fact] = agreement_of(LEVEL_UNHEARD_OF, 0);
    }
}

/* How many of the mailbox's letters are left when those of the name are taken out. */
static uint32_t letters_beyond_name(struct cell mailbox, struct cell given, struct cell family)
{
    uint32_t left = mailbox.length;
    struct cell names[] = {given, family};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        uint32_t found = names[i].length > 0; /* an initial */
        for (struct cell rest = names[i]; rest.length;) {
            struct cell word = cell_take_word(&rest);
            found = memmem(mailbox.text, mailbox.length, word.text, word.length) ? max_u32(found, word.length)
                                                                                 : found;
        }
        left -= min_u32(left, found);
    }
    return left;
}

void compare_mailboxes_with_names(const struct facts *facts, const struct cell *a, const struct cell *b,
                                  struct agreement *agreements)
{
    uint32_t email = facts->single[FACT_EMAIL], given = facts->single[FACT_GIVEN],
             family = facts->single[FACT_FAMILY];
    if (email == NO_FACT || given == NO_FACT || family == NO_FACT || agreements[email].level != LEVEL_VARIANT)
        return;
    if (!letters_beyond_name(email_local_part(a[email]), a[given], a[family]) ||
        !letters_beyond_name(email_local_part(b[email]), b[given], b[family]))
        agreements[email].level = LEVEL_MISSING;
}
