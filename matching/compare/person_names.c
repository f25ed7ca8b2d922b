#include "matching/compare/person_names.h"

#include "matching/compare/compare.h"
#include "matching/compare/plain.h"
#include "matching/compare/spelling.h"
#include "matching/facts/types/alias.h"
#include "matching/values/name.h"

#define SHORTEST_SHORT_FORM 3
#define SHORTEST_SOUND 4
/* A spelling with this many holders, and this share of the other spelling's, is a name in its own right. */
#define ESTABLISHED_HOLDERS 6
#define ESTABLISHED_SHARE 0.08F
#define UNHEARD_ONE_IN 2000

static const uint8_t levels_of_texts[] = {
    [TEXT_EQUAL] = NAME_EQUAL,           [TEXT_ONE_EDIT] = NAME_ONE_EDIT,
    [TEXT_TWO_EDITS] = NAME_TWO_EDITS,   [TEXT_CONTAINED] = NAME_CONTAINED,
    [TEXT_MOST_WORDS] = NAME_MOST_WORDS, [TEXT_SIMILAR] = NAME_SIMILAR,
    [TEXT_SWAPPED] = NAME_SWAPPED,       [TEXT_SOME_WORDS] = NAME_SOME_WORDS,
    [TEXT_DIFFERENT] = NAME_DIFFERENT};

static struct agreement as_initial(void)
{
    return agreement_of(NAME_INITIAL, BITS_PER_LETTER);
}

static bool sound_alike(struct cell a, struct cell b)
{
    char a_room[SOUND_MOST_BYTES], b_room[SOUND_MOST_BYTES];
    if (!name_may_sound_alike(a, b))
        return false;
    struct cell sound = name_sound(a, a_room);
    return sound.length >= SHORTEST_SOUND && cells_identical(sound, name_sound(b, b_room));
}

/* "Maria" and "Mario" are one edit apart, but neither is a slip for the other. */
static bool are_both_established(struct field field, struct cell a, struct cell b)
{
    uint32_t x = holders_of(field, a), y = holders_of(field, b);
    return min_u32(x, y) >= ESTABLISHED_HOLDERS &&
           (float)min_u32(x, y) >= ESTABLISHED_SHARE * (float)max_u32(x, y);
}

static struct agreement compare_spellings(struct field field, struct cell a, struct cell b)
{
    if ((*a.text ^ *b.text) & 0x80) /* one is in a script that has no Latin spelling */
        return agreement_at(LEVEL_MISSING);
    struct agreement agreement = agreement_among(compare_texts(field, a, b), levels_of_texts);
    if (agreement.level != NAME_ONE_EDIT && agreement.level != NAME_CONTAINED && sound_alike(a, b))
        return near_agreement(field, NAME_VARIANT, a, b);
    if ((agreement.level == NAME_ONE_EDIT || agreement.level == NAME_TWO_EDITS) &&
        are_both_established(field, a, b))
        agreement.level = agreement.level == NAME_ONE_EDIT ? NAME_NEAR : NAME_SIMILAR;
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
        found += whole.text[i] == part.text[found] && !is_vowel(whole.text[i]) && whole.text[i] != 'y';
    return found + 1 == part.length;
}

static struct agreement compare_given_names(struct field field, struct cell a, struct cell b)
{
    uint32_t shorter = min_u32(a.length, b.length), longer = max_u32(a.length, b.length);
    if (shorter == 1)
        return *a.text == *b.text ? as_initial() : agreement_at(NAME_DIFFERENT);
    bool is_short_form = shorter >= SHORTEST_SHORT_FORM && longer > shorter + 1 && *a.text == *b.text &&
                         !memcmp(a.text, b.text, shorter);
    if (is_short_form || is_contraction(a, b) ||
        words_share_a_line(field.comparer->words, WORDS_NICKNAMES, a, b))
        return near_agreement(field, NAME_VARIANT, a, b);
    bool is_ending = shorter > SHORTEST_SHORT_FORM && longer > shorter + 2 &&
                     cells_identical(cell_end(a, shorter), cell_end(b, shorter));
    return is_ending ? near_agreement(field, NAME_CONTAINED, a, b) : compare_spellings(field, a, b);
}

static struct agreement compare_family_names(struct field field, struct cell a, struct cell b)
{
    return min_u32(a.length, b.length) == 1 && *a.text == *b.text ? as_initial()
                                                                  : compare_spellings(field, a, b);
}

static struct agreement compare_middle_names(struct field field, struct cell a, struct cell b)
{
    if (min_u32(a.length, b.length) > 1)
        return agreement_among(compare_texts(field, a, b), levels_of_texts);
    for (struct cell rest = a.length == 1 ? b : a; rest.length;)
        if (*cell_take_word(&rest).text == *(a.length == 1 ? a : b).text)
            return as_initial();
    return agreement_at(NAME_DIFFERENT);
}

/* One part of the two names. */
struct name_part {
    struct field field;
    struct cell a, b;
    struct agreement agreement;
};

static struct name_part compare_part(struct field field,
                                     struct agreement (*compare)(struct field, struct cell, struct cell))
{
    struct name_part part = {field, field_a(field), field_b(field), agreement_at(LEVEL_MISSING)};
    if (field.fact != NO_FACT)
        part.agreement = compare_values(field, compare);
    if (part.agreement.level == NAME_EQUAL && part.a.length == 1)
        part.agreement = as_initial();
    return part;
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

static struct cell join(char *room, struct cell first, struct cell second, struct cell third)
{
    memcpy(room, first.text, first.length);
    memcpy(room + first.length, second.text, second.length);
    memcpy(room + first.length + second.length, third.text, third.length);
    return (struct cell){room, first.length + second.length + third.length};
}

/* Whether they have the same letters, in the same order or with the family name first. */
static bool are_split_otherwise(const struct name_part *given, const struct name_part *middle,
                                const struct name_part *family)
{
    char x[3 * CELL_MOST_BYTES], y[3 * CELL_MOST_BYTES];
    uint32_t length = given->a.length + middle->a.length + family->a.length,
             other = given->b.length + middle->b.length + family->b.length;
    if (length > other + 2 || other > length + 2 || !given->a.length || !given->b.length)
        return false;
    return (*given->a.text == *given->b.text &&
            cells_equal(join(x, given->a, middle->a, family->a), join(y, given->b, middle->b, family->b))) ||
           ((!family->a.length || !family->b.length || *family->a.text == *family->b.text) &&
            cells_equal(join(x, family->a, given->a, middle->a), join(y, family->b, given->b, middle->b)));
}

/* For a part whose word the other name has elsewhere. */
static void agree_across(struct name_part *part, enum name_level level)
{
    struct cell a = part->a.length ? part->a : part->b;
    part->agreement = agreement_of(
        level, least_of(rarity_of_either(part->field, a, part->b), BITS_PER_LETTER * (float)a.length));
}

static bool is_spelt_alike(const struct name_part *part)
{
    const struct fact_type *type = field_fact(part->field)->type;
    return part->agreement.level == NAME_EQUAL || level_is(type, part->agreement.level, LIKENESS_SLIP);
}

/* Finds the names whose parts stand in another order, or are split in another place. */
static void compare_orders(struct name_part *given, struct name_part *middle, struct name_part *family)
{
    if (are_split_otherwise(given, middle, family)) {
        agree_across(given, NAME_EQUAL);
        agree_across(family, NAME_EQUAL);
        middle->agreement.level = LEVEL_MISSING;
    } else if (!is_spelt_alike(given) && is_like(given->a, family->b) && is_like(family->a, given->b)) {
        agree_across(given, NAME_SWAPPED);
        agree_across(family, NAME_EQUAL);
    }
    /* A married name pushes the old one into the middle, and some people go by their middle name. */
    if (family->agreement.level == NAME_DIFFERENT &&
        (has_word_like(middle->a, family->b) || has_word_like(middle->b, family->a))) {
        agree_across(family, NAME_CONTAINED);
        if (middle->agreement.level == NAME_DIFFERENT)
            middle->agreement.level = LEVEL_MISSING;
    }
    if (given->agreement.level == NAME_DIFFERENT &&
        (has_word_like(middle->a, given->b) || has_word_like(middle->b, given->a))) {
        agree_across(given, NAME_SWAPPED);
        middle->agreement.level = LEVEL_MISSING;
    }
}

/* Two records may both have their names in each other's columns. "White, Jack" is then no rarer than "Jack,
 * White", though few have either word in the column where it stands. */
static void take_commoner_order(struct name_part *given, struct name_part *family)
{
    struct agreement as_family = near_agreement(family->field, given->agreement.level, given->a, given->b),
                     as_given = near_agreement(given->field, family->agreement.level, family->a, family->b);
    if (as_family.rarity + as_given.rarity < given->agreement.rarity + family->agreement.rarity) {
        given->agreement = as_family;
        family->agreement = as_given;
    }
}

static bool is_listed(struct field field, struct cell name)
{
    const struct words *words = field.comparer->words;
    return words_have_given_name(words, name) || words_have(words, WORDS_FAMILY_NAMES, name);
}

static bool is_unheard_of(struct field field, struct cell name)
{
    return name.length == 1 || ((uint64_t)holders_of(field, name) * UNHEARD_ONE_IN <
                                    counts_filled(field.comparer->counts, field.fact) &&
                                !is_listed(field, name));
}

static bool resemble(const struct name_part *part)
{
    struct spelling x, y;
    spelling_read(&x, part->a);
    spelling_read(&y, part->b);
    return min_u32(x.length, y.length) >= 3 &&
           spellings_within(&x, &y, min_u32(max_u32(x.length, y.length) / 2, 3)) &&
           !are_both_established(part->field, part->a, part->b) &&
           !(is_listed(part->field, part->a) && is_listed(part->field, part->b));
}

/* Of the names that still differ, it marks those that may be one name, badly written. */
static void compare_garbled(struct name_part *given, struct name_part *family)
{
    if (family->agreement.level == NAME_DIFFERENT && resemble(family))
        family->agreement = near_agreement(family->field, NAME_RESEMBLES, family->a, family->b);
    if (given->agreement.level != NAME_DIFFERENT)
        return;
    if (resemble(given))
        given->agreement = near_agreement(given->field, NAME_RESEMBLES, given->a, given->b);
    else if (counts_filled(given->field.comparer->counts, given->field.fact) > UNHEARD_ONE_IN &&
             (is_unheard_of(given->field, given->a) || is_unheard_of(given->field, given->b)))
        given->agreement = agreement_at(NAME_UNHEARD_OF);
}

void compare_person_names(struct field field, struct agreement *agreements)
{
    struct name_part given = compare_part(field_used(field, NAME_USES_GIVEN), compare_given_names),
                     middle = compare_part(field_used(field, NAME_USES_MIDDLE), compare_middle_names),
                     family = compare_part(field_used(field, NAME_USES_FAMILY), compare_family_names);
    bool has_both = given.field.fact != NO_FACT && family.field.fact != NO_FACT;
    if (has_both && is_spelt_alike(&given) && is_spelt_alike(&family))
        take_commoner_order(&given, &family);
    if (has_both && (given.agreement.level != NAME_EQUAL || family.agreement.level != NAME_EQUAL))
        compare_orders(&given, &middle, &family);
    if ((given.agreement.level != NAME_EQUAL || family.agreement.level != NAME_EQUAL) &&
        alias_names_person(field_used(field, NAME_USES_ALIAS), given.field, family.field)) {
        agree_across(&given, NAME_EQUAL);
        agree_across(&family, NAME_EQUAL);
        middle.agreement.level = LEVEL_MISSING;
    }
    compare_garbled(&given, &family);
    const struct name_part *parts[] = {&given, &middle, &family};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        if (parts[i]->field.fact != NO_FACT)
            agreements[parts[i]->field.fact] = parts[i]->agreement;
}
