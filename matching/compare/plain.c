#include "matching/compare/plain.h"

#include "matching/compare/spelling.h"
#include "matching/values/date.h"

#define MOST_WORDS 64
#define SHORTEST_PHONE 7
#define LONGEST_NAME 32 /* Jaro-Winkler finds any two longer texts similar */
#define SIMILAR_FROM 0.85
#define MOST_WORDS_FROM 0.6F /* of the rarity of all the words */
#define SOME_WORDS_FROM 0.3F

struct split {
    struct cell items[MOST_WORDS];
    uint32_t count;
    uint64_t paired; /* a bit for each word that has found its like in the other cell */
    uint64_t edges;  /* a bit for each first and each last letter: words that are alike share one */
};

static void split_words(struct split *words, struct cell rest)
{
    words->count = 0;
    words->paired = words->edges = 0;
    while (rest.length && words->count < MOST_WORDS) {
        struct cell word = words->items[words->count++] = cell_take_word(&rest);
        words->edges |= (uint64_t)1 << (word.text[0] & 31) | (uint64_t)1 << 32
                                                                         << (word.text[word.length - 1] & 31);
    }
}

/* "r" or "rob" for "robert", or a typing error. Numbers have no variants. */
static bool is_variant_word(struct cell a, struct cell b)
{
    uint32_t shorter = min_u32(a.length, b.length);
    return *a.text > '9' && ((*a.text == *b.text && !memcmp(a.text, b.text, shorter)) ||
                             (shorter >= SHORTEST_WITH_TYPO && cells_one_edit_apart(a, b)));
}

/* Pairs off the words that are still free, and returns the sum of their rarities. */
static inline float pair_words(struct field field, struct split *a, struct split *b,
                               bool alike(struct cell, struct cell))
{
    float shared = 0;
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count && !(a->paired >> i & 1); j++) {
            struct cell x = a->items[i], y = b->items[j];
            if (b->paired >> j & 1 || !alike(x, y))
                continue;
            a->paired |= (uint64_t)1 << i;
            b->paired |= (uint64_t)1 << j;
            float most = BITS_PER_LETTER * (float)min_u32(x.length, y.length);
            shared += least_of(most, rarity_of_either(field, x, y));
        }
    return shared;
}

static float unpaired_rarity(struct field field, const struct split *words)
{
    float rarity = 0;
    for (uint32_t i = 0; i < words->count; i++)
        if (!(words->paired >> i & 1))
            rarity +=
                least_of(BITS_PER_LETTER * (float)words->items[i].length, rarity_of(field, words->items[i]));
    return rarity;
}

/* Words count by their rarity, so that sharing "street" is next to nothing. */
static struct agreement compare_words(struct field field, struct cell a_cell, struct cell b_cell)
{
    struct split a, b;
    split_words(&a, a_cell);
    split_words(&b, b_cell);
    if (!(a.edges & b.edges))
        return agreement_at(TEXT_DIFFERENT);
    float shared = pair_words(field, &a, &b, cells_identical);
    shared += pair_words(field, &a, &b, is_variant_word);
    if (!a.paired)
        return agreement_at(TEXT_DIFFERENT);
    if (count_bits(a.paired) == min_u32(a.count, b.count))
        return agreement_of(TEXT_CONTAINED, shared);
    float share = 2 * shared / (2 * shared + unpaired_rarity(field, &a) + unpaired_rarity(field, &b));
    if (share < SOME_WORDS_FROM)
        return agreement_at(TEXT_DIFFERENT);
    return agreement_of(share >= MOST_WORDS_FROM ? TEXT_MOST_WORDS : TEXT_SOME_WORDS, shared);
}

/* 1 or 2, or 0 if they are further apart. Two edits turn a short value into any other. */
static unsigned count_edits(const struct spelling *a, const struct spelling *b, uint32_t shortest_with_two)
{
    if (max_u32(a->length, b->length) > 1 && spellings_within(a, b, 1))
        return 1;
    return min_u32(a->length, b->length) >= shortest_with_two && spellings_within(a, b, 2) ? 2 : 0;
}

struct agreement compare_texts(struct field field, struct cell a, struct cell b)
{
    struct spelling x, y;
    spelling_read(&x, a);
    spelling_read(&y, b);
    unsigned edits = count_edits(&x, &y, 5);
    if (edits)
        return near_agreement(field, edits == 1 ? TEXT_ONE_EDIT : TEXT_TWO_EDITS, a, b);
    struct agreement words = compare_words(field, a, b);
    if ((words.level == TEXT_SOME_WORDS || words.level == TEXT_DIFFERENT) &&
        max_u32(x.length, y.length) <= LONGEST_NAME &&
        spellings_jaro_winkler(&x, &y, SIMILAR_FROM) >= SIMILAR_FROM)
        return near_agreement(field, TEXT_SIMILAR, a, b);
    return words;
}

static struct agreement compare_digits(struct field field, struct cell a, struct cell b,
                                       const struct spelling *x, const struct spelling *y)
{
    unsigned edits = count_edits(x, y, 4);
    return edits ? near_agreement(field, edits == 1 ? CODE_ONE_EDIT : CODE_TWO_EDITS, a, b)
                 : agreement_at(CODE_DIFFERENT);
}

/* "020 7946 0000" in "+44 20 7946 0000" */
static bool ends_with_number(const struct spelling *whole, const struct spelling *part)
{
    uint32_t length = part->length - (part->letters[0] == '0');
    return length >= SHORTEST_PHONE && length <= whole->length &&
           !memcmp(whole->letters + whole->length - length, part->letters + part->length - length,
                   length * sizeof *part->letters);
}

struct agreement compare_codes(struct field field, struct cell a, struct cell b)
{
    struct spelling x, y;
    spelling_read(&x, a);
    spelling_read(&y, b);
    if (ends_with_number(&x, &y) || ends_with_number(&y, &x))
        return near_agreement(field, CODE_CONTAINED, a, b);
    return compare_digits(field, a, b, &x, &y);
}

struct agreement compare_dates(struct field field, struct cell a, struct cell b)
{
    struct date one, other;
    if (date_of_cell(a, &one) && date_of_cell(b, &other) && one.year == other.year &&
        one.month == other.day && one.day == other.month)
        return near_agreement(field, CODE_ONE_EDIT, a, b);
    struct spelling x, y;
    spelling_read(&x, a);
    spelling_read(&y, b);
    return compare_digits(field, a, b, &x, &y);
}
