#include "matching/compare/overlap.h"

#include "matching/compare/spelling.h"

#define MOST_WORDS 160
#define SLOTS 512 /* a power of two, with room for both texts' words */
#define VARIANT_CREDIT 0.85F
#define LEAST_WEIGHT 0.5F
#define SHORTEST_INSIDE 5 /* a shorter run of letters turns up inside other words by chance */
#define CONTAINED_FROM 0.93F
/* Only a text's first words are looked for in other spellings. In a longer one they are too few to matter. */
#define MOST_FUZZY_WORDS 24
#define TRIGRAM_BITS 4096

struct bag {
    struct word {
        struct cell cell;
        float weight, credit; /* the second is how far the other text has it, from 0 to 1 */
    } words[MOST_WORDS];
    uint32_t count;
    char letters[LONG_CELL_MOST_BYTES]; /* without the spaces */
    uint32_t letter_count;
    uint64_t trigrams[TRIGRAM_BITS / 64]; /* a bit for each three letters in a row */
};

/* Each distinct word of the two texts, with its place in each bag plus one. */
struct slot {
    uint32_t hash;
    uint8_t places[2];
};

static float weight_of(struct field field, struct cell word)
{
    float rarity = rarity_among(records_bags_with(field.records, field.fact, word),
                                records_scaled(field.records, field.records->counts[field.fact].values));
    return fmaxf(LEAST_WEIGHT, fminf(rarity, BITS_PER_LETTER * (float)word.length));
}

static void fill_bag(struct field field, struct bag *bags, int side, struct cell rest, struct slot *slots)
{
    struct bag *bag = &bags[side];
    bag->letter_count = cell_join_letters(rest, bag->letters);
    for (bag->count = 0; rest.length && bag->count < MOST_WORDS;) {
        struct cell word = cell_take_word(&rest);
        uint32_t hash = (uint32_t)cell_hash(word) | 1;
        struct slot *slot = &slots[hash >> 1 & (SLOTS - 1)];
        while (slot->hash && slot->hash != hash)
            slot = &slots[(slot - slots + 1) & (SLOTS - 1)];
        if (slot->places[side])
            continue;
        struct word *twin = side && slot->places[0] ? &bags[0].words[slot->places[0] - 1] : NULL;
        if (twin)
            twin->credit = 1;
        bag->words[bag->count++] =
            (struct word){word, twin ? twin->weight : weight_of(field, word), twin ? 1 : 0};
        slot->hash = hash;
        slot->places[side] = (uint8_t)bag->count;
    }
}

/* "comm" for "communications", or "srvcs" for "services". */
static bool abbreviates(struct cell part, struct cell whole)
{
    if (cell_begins_with(whole, part))
        return part.length >= 3;
    uint32_t found = 0;
    for (uint32_t i = 0; i < whole.length && found < part.length; i++)
        found += whole.text[i] == part.text[found] && (!i || !strchr("aeiou", whole.text[i]));
    return found == part.length && found >= 3;
}

/* Numbers have no variants. */
static bool is_variant(struct cell a, struct cell b)
{
    if (a.length > b.length)
        return is_variant(b, a);
    if ((*a.text != *b.text && a.text[a.length - 1] != b.text[b.length - 1]) || a.length < 3 ||
        *a.text & 0x80)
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
static void pair_variants(struct bag *a, struct bag *b)
{
    for (struct word *x = a->words; x < a->words + min_u32(a->count, MOST_FUZZY_WORDS); x++)
        for (struct word *y = b->words; y < b->words + min_u32(b->count, MOST_FUZZY_WORDS) && x->credit == 0;
             y++)
            if (y->credit == 0 && is_variant(x->cell, y->cell)) {
                x->credit = y->credit = VARIANT_CREDIT;
                x->weight = y->weight = fminf(x->weight, y->weight);
            }
}

static uint32_t trigram_at(const char *letters)
{
    return ((uint32_t)letters[0] * 1369 + (uint32_t)letters[1] * 37 + (uint32_t)letters[2]) % TRIGRAM_BITS;
}

static void note_trigrams(struct bag *bag)
{
    memset(bag->trigrams, 0, sizeof bag->trigrams);
    for (uint32_t at = 0; at + 3 <= bag->letter_count; at++)
        bag->trigrams[trigram_at(bag->letters + at) / 64] |= (uint64_t)1
                                                             << trigram_at(bag->letters + at) % 64;
}

static bool holds(const struct bag *bag, const char *letters, uint32_t length)
{
    for (uint32_t at = 0; at + 3 <= length; at++)
        if (!(bag->trigrams[trigram_at(letters + at) / 64] >> trigram_at(letters + at) % 64 & 1))
            return false;
    return length >= SHORTEST_INSIDE && memmem(bag->letters, bag->letter_count, letters, length);
}

/* A short word is looked for together with the next. */
static void find_inside(struct bag *bag, struct bag *other)
{
    note_trigrams(other);
    for (uint32_t i = 0; i < min_u32(bag->count, MOST_FUZZY_WORDS); i++) {
        struct word *word = &bag->words[i], *next = i + 1 < bag->count ? word + 1 : NULL;
        char both[2 * SHORTEST_INSIDE + CELL_MOST_BYTES];
        if (word->credit == 0 && holds(other, word->cell.text, word->cell.length)) {
            word->credit = VARIANT_CREDIT;
        } else if (next && word->credit < 1 && next->credit < 1 &&
                   word->cell.length + next->cell.length <= sizeof both) {
            memcpy(both, word->cell.text, word->cell.length);
            memcpy(both + word->cell.length, next->cell.text, next->cell.length);
            if (holds(other, both, word->cell.length + next->cell.length))
                word->credit = next->credit = VARIANT_CREDIT;
        }
    }
}

static float share_of(const struct bag *bag, float *bits)
{
    float all = 0, shared = 0;
    *bits = 0;
    for (const struct word *word = bag->words; word < bag->words + bag->count; word++) {
        all += word->weight * word->weight;
        shared += word->weight * word->weight * word->credit;
        *bits += word->weight * word->credit;
    }
    return shared / all;
}

struct overlap overlap_of(struct field field, struct cell a, struct cell b)
{
    struct bag bags[2];
    struct slot slots[SLOTS] = {0};
    fill_bag(field, bags, 0, a, slots);
    fill_bag(field, bags, 1, b, slots);
    pair_variants(&bags[0], &bags[1]);
    find_inside(&bags[0], &bags[1]);
    find_inside(&bags[1], &bags[0]);
    float a_bits, b_bits, x = share_of(&bags[0], &a_bits), y = share_of(&bags[1], &b_bits);
    return (struct overlap){sqrtf(x * y), fmaxf(x, y), fminf(a_bits, b_bits)};
}

struct agreement compare_overlap(struct field field, struct cell a, struct cell b)
{
    static const struct {
        float from;
        enum level level;
    } grades[] = {{0.83F, LEVEL_NEARLY_ALL_WORDS}, {0.68F, LEVEL_MOST_WORDS}, {0.52F, LEVEL_HALF_THE_WORDS},
                  {0.36F, LEVEL_SOME_WORDS},       {0.2F, LEVEL_FEW_WORDS},   {0, LEVEL_DIFFERENT}};
    struct overlap overlap = overlap_of(field, a, b);
    size_t grade = 0;
    while (overlap.similarity < grades[grade].from)
        grade++;
    enum level level = grades[grade].level;
    if (level > LEVEL_CONTAINED && level <= LEVEL_HALF_THE_WORDS && overlap.best_share >= CONTAINED_FROM)
        level = LEVEL_CONTAINED;
    if (a.length > 2 * SHORTEST_WITH_TYPO && cells_one_edit_apart(a, b) && !(*a.text & 0x80))
        level = LEVEL_ONE_EDIT;
    return agreement_of(level, overlap.shared_bits);
}
