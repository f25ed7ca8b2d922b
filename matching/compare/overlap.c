#include "matching/compare/overlap.h"

#include "matching/compare/spelling.h"

#define VARIANT_CREDIT 0.85F
#define LEAST_WEIGHT 0.5F
#define SHORTEST_INSIDE 5 /* a shorter run of letters turns up inside other words by chance */
#define LONGEST_INITIALISM 6
#define CONTAINED_FROM 0.93F
/* Only a text's first words are looked for in other spellings, and only near the beginning of the other. In a
 * longer text they are too few to matter. */
#define MOST_FUZZY_WORDS 24
#define MOST_FUZZY_BYTES 1023
#define TRIGRAM_SLOTS 4096
/* Texts of so many words that share so little, word for word, are not just misspelt. */
#define MANY_WORDS 10
#define NEXT_TO_NOTHING 0.1F

/* One of a text's first words. */
struct word {
    float own_weight, weight; /* the second is less beside a commoner spelling in the other text */
    float credit;             /* how far the other text has it, from 0 to 1 */
    uint32_t place;           /* among all the text's words */
    struct cell cell;         /* set with the letters */
};

struct bag {
    struct word words[MOST_FUZZY_WORDS];
    uint32_t count;
    float rest_squares;                /* the sum of the squared weights of the further words */
    float shared_squares, shared_bits; /* of those of them that the other text has */

    bool has_letters;               /* the members below are set only when they are needed */
    uint32_t spelt;                 /* how many of the words are among the letters */
    char letters[MOST_FUZZY_BYTES]; /* without the spaces */
    uint32_t letter_count;
    uint8_t trigrams[TRIGRAM_SLOTS]; /* `stamp` for each three letters in a row */
    uint8_t stamp;
};

struct slot {
    uint32_t tag, place; /* among the text's distinct words */
    float weight;
};

struct overlap {
    float similarity;
    float best_share; /* the greater of the two shares */
    float shared_bits;
};

/* What is kept of one fact: the later record's text, and its overlap with the earlier one's. */
struct kept {
    uint64_t b_number, a_number; /* of the comparer's records when they were worked out */
    struct bag earlier, later;
    ARRAY(struct slot) slots; /* a hash table of its distinct words */
    float own_bits;
    struct overlap overlap;
};

struct bags {
    uint32_t count;
    struct kept **kept; /* by fact, once it is needed */
};

struct bags *bags_open(uint32_t fact_count)
{
    struct bags *bags = memory_zeroed(1, sizeof *bags);
    *bags = (struct bags){fact_count, memory_zeroed(fact_count + 1, sizeof *bags->kept)};
    return bags;
}

void bags_close(struct bags *bags)
{
    if (!bags)
        return;
    for (uint32_t fact = 0; fact < bags->count; fact++) {
        if (bags->kept[fact])
            array_free(&bags->kept[fact]->slots);
        free(bags->kept[fact]);
    }
    free(bags->kept);
    free(bags);
}

static inline float weight_of(struct field field, uint32_t tag, uint32_t uncounted)
{
    const struct counts *counts = field.comparer->counts;
    float rarity = rarity_among(counts_holders(counts, field.fact, tag, uncounted),
                                counts_scaled(counts, counts->of_fact[field.fact].values));
    return most_of(LEAST_WEIGHT, least_of(rarity, BITS_PER_LETTER * (float)(tag & WORD_TAG_MOST_LENGTH)));
}

static inline struct slot *slot_of(const struct kept *kept, uint32_t tag)
{
    uint32_t at = scale_u32(tag, (uint32_t)kept->slots.count);
    while (kept->slots.items[at].tag && kept->slots.items[at].tag != tag)
        at = (at + 1) & (uint32_t)(kept->slots.count - 1);
    return &kept->slots.items[at];
}

/* A hash of the last three letters, from that of the three before this one. */
static inline uint32_t next_trigram(uint32_t trigram, char letter)
{
    return (trigram << 4 ^ (unsigned char)letter) % TRIGRAM_SLOTS;
}

/* One pass over the text, with no branch to mispredict. */
static void read_letters(struct bag *bag, struct cell text)
{
    if (bag->has_letters)
        return;
    if (!++bag->stamp) {
        memset(bag->trigrams, 0, sizeof bag->trigrams);
        bag->stamp++;
    }
    uint16_t ends[MOST_FUZZY_BYTES + 1];
    uint32_t length = min_u32(text.length, MOST_FUZZY_BYTES), letters = 0, words = 0, trigram = 0;
    uint8_t stamp = bag->stamp;
    for (uint32_t at = 0; at < length; at++) {
        char letter = text.text[at];
        uint32_t is_space = letter == ' ';
        trigram ^= (trigram ^ next_trigram(trigram, letter)) & (is_space - 1);
        bag->trigrams[trigram] = stamp;
        bag->letters[letters] = letter;
        letters += 1 - is_space;
        ends[words] = (uint16_t)at;
        words += is_space;
    }
    ends[words] = (uint16_t)length;
    words += text.text[length - 1] != ' ';
    bag->letter_count = letters;
    for (bag->spelt = 0; bag->spelt < bag->count && bag->words[bag->spelt].place < words; bag->spelt++) {
        struct word *word = &bag->words[bag->spelt];
        uint32_t start = word->place ? ends[word->place - 1] + 1u : 0;
        word->cell = (struct cell){text.text + start, ends[word->place] - start};
    }
    bag->has_letters = true;
}

static inline void add_word(struct bag *bag, uint32_t place, float weight, bool is_shared)
{
    if (bag->count < MOST_FUZZY_WORDS) {
        bag->words[bag->count++] = (struct word){weight, weight, is_shared, place, NO_CELL};
        return;
    }
    bag->rest_squares += weight * weight;
    bag->shared_squares += is_shared ? weight * weight : 0;
    bag->shared_bits += is_shared ? weight : 0;
}

static void empty(struct bag *bag)
{
    bag->count = 0;
    bag->rest_squares = bag->shared_squares = bag->shared_bits = 0;
    bag->has_letters = false;
}

static void read_later(struct field field, struct kept *kept)
{
    struct cell text = field_b(field);
    uint32_t count = packed_word_count(text), slot_count = 8u << floor_log2(count);
    kept->slots.count = 0;
    memset(array_extend(&kept->slots, slot_count), 0, slot_count * sizeof *kept->slots.items);
    empty(&kept->later);
    kept->own_bits = 0;
    for (uint32_t i = 0, distinct = 0; i < count; i++) {
        uint32_t tag = packed_word_tag(text, i);
        if (!tag)
            continue;
        float weight = weight_of(field, tag, field.comparer->uncounted);
        *slot_of(kept, tag) = (struct slot){tag, distinct++, weight};
        kept->own_bits += weight;
        add_word(&kept->later, i, weight, false);
    }
}

static struct kept *kept_for(struct field field)
{
    struct kept **kept = &field.comparer->bags->kept[field.fact];
    if (!*kept)
        *kept = memory_zeroed(1, sizeof **kept);
    if ((*kept)->b_number != field.comparer->b_number)
        read_later(field, *kept);
    (*kept)->b_number = field.comparer->b_number;
    return *kept;
}

/* Fills in the earlier text's bag, and credits the words that both have. */
static void read_earlier(struct field field, struct kept *kept)
{
    struct cell text = field_a(field);
    struct bag *later = &kept->later;
    empty(&kept->earlier);
    later->shared_squares = later->shared_bits = 0;
    for (struct word *word = later->words; word < later->words + later->count; word++) {
        word->credit = 0;
        word->weight = word->own_weight;
    }
    for (uint32_t i = 0, count = packed_word_count(text); i < count; i++) {
        uint32_t tag = packed_word_tag(text, i);
        if (!tag)
            continue;
        const struct slot *twin = slot_of(kept, tag);
        add_word(&kept->earlier, i, twin->tag ? twin->weight : weight_of(field, tag, 0), twin->tag);
        if (twin->tag && twin->place < MOST_FUZZY_WORDS) {
            later->words[twin->place].credit = 1;
        } else if (twin->tag) {
            later->shared_squares += twin->weight * twin->weight;
            later->shared_bits += twin->weight;
        }
    }
}

/* "comm" for "communications", or "srvcs" for "services". */
static bool abbreviates(struct cell part, struct cell whole)
{
    if (cell_begins_with(whole, part))
        return part.length >= 3;
    uint32_t found = 0;
    for (uint32_t i = 0; i < whole.length && found < part.length; i++)
        found += whole.text[i] == part.text[found] && (!i || !is_vowel(whole.text[i]));
    return found == part.length && found >= 3;
}

/* The two begin or end with the same letter. Numbers have no variants. */
static bool is_variant(struct cell a, struct cell b)
{
    if (a.length > b.length)
        return is_variant(b, a);
    if (a.length < 3 || *a.text & 0x80)
        return false;
    if ((*a.text == *b.text && abbreviates(a, b)) ||
        (b.length > SHORTEST_WITH_TYPO && cells_one_edit_apart(a, b)))
        return cell_count_digits(a) + cell_count_digits(b) < 2;
    if (a.length < 8 || b.length > a.length + 2 || b.length > CELL_MOST_BYTES || cell_count_digits(a))
        return false;
    struct spelling x, y;
    spelling_read(&x, a);
    spelling_read(&y, b);
    return spellings_within(&x, &y, 2);
}

/* A misspelt word looks rare, so both get the weight of the commoner one. */
static void pair_variants(struct word *a, uint32_t a_count, struct word *b, uint32_t b_count)
{
    /* For each letter, a bit for each of the free words that begin with it, and for each that ends with it.
     */
    uint32_t beginning[32] = {0}, ending[32] = {0}, is_free = 0;
    for (uint32_t j = 0; j < b_count; j++) {
        beginning[*b[j].cell.text & 31] |= 1u << j;
        ending[b[j].cell.text[b[j].cell.length - 1] & 31] |= 1u << j;
        is_free |= (uint32_t)(b[j].credit == 0 && b[j].cell.length >= 3) << j;
    }
    for (struct word *x = a; x < a + a_count; x++) {
        char first = *x->cell.text, last = x->cell.text[x->cell.length - 1];
        for (uint32_t open = is_free & (beginning[first & 31] | ending[last & 31]); open && x->credit == 0;
             open &= open - 1) {
            struct word *y = &b[__builtin_ctz(open)];
            if ((*y->cell.text != first && y->cell.text[y->cell.length - 1] != last) ||
                !is_variant(x->cell, y->cell))
                continue;
            x->credit = y->credit = VARIANT_CREDIT;
            x->weight = y->weight = least_of(x->weight, y->weight);
            is_free &= ~(open & -open);
        }
    }
}

static bool has_trigrams(const struct bag *bag, struct cell letters)
{
    for (uint32_t at = 0, trigram = 0; at < letters.length; at++) {
        trigram = next_trigram(trigram, letters.text[at]);
        if (at >= 2 && bag->trigrams[trigram] != bag->stamp)
            return false;
    }
    return true;
}

static bool holds(const struct bag *bag, struct cell letters)
{
    return letters.length >= SHORTEST_INSIDE &&
           memmem(bag->letters, bag->letter_count, letters.text, letters.length);
}

static bool holds_both(const struct bag *bag, struct cell first, struct cell second)
{
    char room[CELL_MOST_BYTES];
    struct cell both = {room, first.length + second.length};
    if (both.length > sizeof room || !has_trigrams(bag, second))
        return false;
    memcpy(room, first.text, first.length);
    memcpy(room + first.length, second.text, second.length);
    return has_trigrams(bag, both) && holds(bag, both);
}

/* Credits the words that lie inside the other text's. A short word is looked for together with the next. */
static void find_inside(struct word *words, uint32_t count, const struct bag *other)
{
    for (struct word *word = words; word < words + count; word++) {
        if (word->credit == 1 || !has_trigrams(other, word->cell))
            continue;
        if (word->credit == 0 && holds(other, word->cell))
            word->credit = VARIANT_CREDIT;
        else if (word + 1 < words + count && word[1].credit < 1 &&
                 holds_both(other, word->cell, word[1].cell))
            word->credit = word[1].credit = VARIANT_CREDIT;
    }
}

/* Credits a word such as "nyu" together with the run of the other text's words that it stands for. */
static void find_initialisms(struct bag *bag, struct bag *other)
{
    for (struct word *word = bag->words; word < bag->words + bag->spelt; word++) {
        uint32_t length = word->cell.length;
        if (word->credit > 0 || length < 2 || length > LONGEST_INITIALISM || is_digit(*word->cell.text))
            continue;
        for (struct word *run = other->words;
             run + length <= other->words + other->spelt && word->credit == 0; run++) {
            uint32_t found = 0;
            while (found < length && run[found].credit == 0 &&
                   *run[found].cell.text == word->cell.text[found])
                found++;
            for (uint32_t i = 0; found == length && i < length; i++)
                word->credit = run[i].credit = VARIANT_CREDIT;
        }
    }
}

static float share_of(const struct bag *bag, float *bits)
{
    float all = bag->rest_squares, shared = bag->shared_squares;
    *bits = bag->shared_bits;
    for (const struct word *word = bag->words; word < bag->words + bag->count; word++) {
        all += word->weight * word->weight;
        shared += word->weight * word->weight * word->credit;
        *bits += word->weight * word->credit;
    }
    return least_of(1, shared / all);
}

static struct overlap sum_up(const struct kept *kept)
{
    float a_bits, b_bits, x = share_of(&kept->earlier, &a_bits), y = share_of(&kept->later, &b_bits);
    return (struct overlap){sqrtf(x * y), most_of(x, y), least_of(a_bits, b_bits)};
}

static struct overlap overlap_of(struct field field)
{
    struct kept *kept = kept_for(field);
    if (kept->a_number == field.comparer->a_number)
        return kept->overlap;
    kept->a_number = field.comparer->a_number;
    struct bag *earlier = &kept->earlier, *later = &kept->later;
    read_earlier(field, kept);
    if (min_u32(earlier->count, later->count) >= MANY_WORDS) {
        kept->overlap = sum_up(kept);
        if (kept->overlap.best_share < NEXT_TO_NOTHING)
            return kept->overlap;
    }
    read_letters(earlier, field_a(field));
    read_letters(later, field_b(field));
    pair_variants(earlier->words, earlier->spelt, later->words, later->spelt);
    find_inside(earlier->words, earlier->spelt, later);
    find_inside(later->words, later->spelt, earlier);
    if (field.comparer->facts->entity == ENTITY_ORGANISATION) {
        find_initialisms(earlier, later);
        find_initialisms(later, earlier);
    }
    return kept->overlap = sum_up(kept);
}

float overlap_similarity(struct field field)
{
    return overlap_of(field).similarity;
}

float overlap_own_bits(struct field field)
{
    return kept_for(field)->own_bits;
}

struct agreement compare_overlap(struct field field, struct cell a, struct cell b)
{
    static const struct {
        float from;
        enum overlap_level level;
        bool may_be_contained;
    } grades[] = {{0.83F, OVERLAP_NEARLY_ALL, false},
                  {0.68F, OVERLAP_MOST, true},
                  {0.52F, OVERLAP_HALF, true},
                  {0.36F, OVERLAP_SOME, false},
                  {0.2F, OVERLAP_FEW, false}};
    struct overlap overlap = overlap_of(field);
    if (a.length > 2 * SHORTEST_WITH_TYPO && cells_one_edit_apart(a, b) && !(*a.text & 0x80) &&
        !cells_differ_only_in_digits(a, b))
        return agreement_of(OVERLAP_ONE_EDIT, overlap.shared_bits);
    for (size_t i = 0; i < COUNT_OF(grades); i++)
        if (overlap.similarity >= grades[i].from)
            return agreement_of(grades[i].may_be_contained && overlap.best_share >= CONTAINED_FROM
                                    ? OVERLAP_CONTAINED
                                    : grades[i].level,
                                overlap.shared_bits);
    return agreement_of(OVERLAP_DIFFERENT, 0);
}
