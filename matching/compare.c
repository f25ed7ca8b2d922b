#include "matching/compare.h"

#include <math.h>

#include "matching/spelling.h"

#define MOST_WORDS 64
#define SHORTEST_WITH_TYPO 4 /* among shorter words, one edit gives another word */
#define SHORTEST_SWAPPED 3
#define MOST_OPEN_COLUMNS 64 /* among more, a value turns up in another by chance */
#define SHORTEST_PHONE 7
#define LONGEST_NAME 32 /* Jaro-Winkler finds any two longer texts similar */
#define SIMILAR_FROM 0.85
#define MOST_WORDS_FROM 0.6F /* of the rarity of all the words */
#define SOME_WORDS_FROM 0.3F
/* Counts are taken as if this many more rows, all unlike, had been seen: four rows say little. */
#define IMAGINED_ROWS 30

const char *const level_names[] = {"equal",   "one_edit", "two_edits",  "contained", "most_words",
                                   "similar", "swapped",  "some_words", "different", "missing"};

struct column {
    const struct roster *roster;
    uint32_t number;
};

static float rarity_of(struct column column, struct cell text)
{
    uint32_t others = max_u32(roster_holders(column.roster, column.number, text), 2) - 1;
    return fmaxf(log2f((float)(column.roster->columns[column.number].filled + IMAGINED_ROWS) / (float)others),
                 0);
}

static struct agreement agreement_of(enum level level, float rarity)
{
    return (struct agreement){(uint8_t)level, (int16_t)(fminf(rarity, 100) * BIT)};
}

/* Of two spellings, the commoner is likely the right one. */
static struct agreement near_agreement(struct column column, enum level level, struct cell a, struct cell b)
{
    return agreement_of(level, fminf(rarity_of(column, a), rarity_of(column, b)));
}

struct words {
    struct cell items[MOST_WORDS];
    uint32_t count;
    uint64_t paired; /* a bit for each word that has found its like in the other cell */
    uint64_t edges;  /* a bit for each first and each last letter: words that are alike share one */
};

static void split_words(struct words *words, struct cell rest)
{
    words->count = 0;
    words->paired = words->edges = 0;
    while (rest.length && words->count < MOST_WORDS) {
        struct cell word = words->items[words->count++] = cell_take_word(&rest);
        words->edges |= (uint64_t)1 << (word.text[0] & 31) | (uint64_t)1 << 32
                                                                         << (word.text[word.length - 1] & 31);
    }
}

static bool is_same_word(struct cell a, struct cell b)
{
    return a.length == b.length && *a.text == *b.text && !memcmp(a.text, b.text, a.length);
}

/* "r" or "rob" for "robert", or a typing error. Numbers have no variants. */
static bool is_variant_word(struct cell a, struct cell b)
{
    uint32_t shorter = min_u32(a.length, b.length);
    return *a.text > '9' && ((*a.text == *b.text && !memcmp(a.text, b.text, shorter)) ||
                             (shorter >= SHORTEST_WITH_TYPO && cells_one_edit_apart(a, b)));
}

/* Pairs off the words that are still free, and returns the sum of their rarities. */
static inline float pair_words(struct column column, struct words *a, struct words *b,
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
            float most = 4.0F * (float)min_u32(x.length, y.length); /* a letter tells about four bits */
            shared += fminf(most, fminf(rarity_of(column, x), rarity_of(column, y)));
        }
    return shared;
}

static float unpaired_rarity(struct column column, const struct words *words)
{
    float rarity = 0;
    for (uint32_t i = 0; i < words->count; i++)
        if (!(words->paired >> i & 1))
            rarity += fminf(4.0F * (float)words->items[i].length, rarity_of(column, words->items[i]));
    return rarity;
}

/* Words count by their rarity, so that sharing "street" is next to nothing. */
static struct agreement compare_words(struct column column, struct cell a_cell, struct cell b_cell)
{
    struct words a, b;
    split_words(&a, a_cell);
    split_words(&b, b_cell);
    if (!(a.edges & b.edges))
        return agreement_of(LEVEL_DIFFERENT, 0);
    float shared = pair_words(column, &a, &b, is_same_word);
    shared += pair_words(column, &a, &b, is_variant_word);
    if (!a.paired)
        return agreement_of(LEVEL_DIFFERENT, 0);
    if ((uint32_t)__builtin_popcountll(a.paired) == min_u32(a.count, b.count))
        return agreement_of(LEVEL_CONTAINED, shared);
    float share = 2 * shared / (2 * shared + unpaired_rarity(column, &a) + unpaired_rarity(column, &b));
    return agreement_of(share >= MOST_WORDS_FROM   ? LEVEL_MOST_WORDS
                        : share >= SOME_WORDS_FROM ? LEVEL_SOME_WORDS
                                                   : LEVEL_DIFFERENT,
                        shared);
}

/* "020 7946 0000" in "+44 20 7946 0000" */
static bool ends_with_number(const struct spelling *whole, const struct spelling *part)
{
    uint32_t length = part->length - (part->letters[0] == '0');
    return length >= SHORTEST_PHONE && length <= whole->length &&
           !memcmp(whole->letters + whole->length - length, part->letters + part->length - length,
                   length * sizeof *part->letters);
}

static bool has_day_for_month(struct cell a, struct cell b)
{
    return cell_is_date(a) && cell_is_date(b) && !memcmp(a.text, b.text, 4) &&
           !memcmp(a.text + 4, b.text + 6, 2) && !memcmp(a.text + 6, b.text + 4, 2);
}

static struct agreement compare_cells(struct column column, enum kind kind, struct cell a, struct cell b)
{
    if (!a.length || !b.length)
        return agreement_of(LEVEL_MISSING, 0);
    if (cells_equal(a, b))
        return agreement_of(LEVEL_EQUAL, rarity_of(column, a));
    if (kind == KIND_EXACT)
        return agreement_of(LEVEL_DIFFERENT, 0);
    struct spelling x, y;
    spelling_read(&x, a);
    spelling_read(&y, b);
    uint32_t longer = max_u32(x.length, y.length);
    if (kind == KIND_CODE && (ends_with_number(&x, &y) || ends_with_number(&y, &x)))
        return near_agreement(column, LEVEL_CONTAINED, a, b);
    if ((longer > 1 && spellings_within(&x, &y, 1)) || (kind == KIND_DATE && has_day_for_month(a, b)))
        return near_agreement(column, LEVEL_ONE_EDIT, a, b);
    if (min_u32(x.length, y.length) > (kind == KIND_TEXT ? 4 : 3) && spellings_within(&x, &y, 2))
        return near_agreement(column, LEVEL_TWO_EDITS, a, b);
    if (kind != KIND_TEXT)
        return agreement_of(LEVEL_DIFFERENT, 0);
    struct agreement words = compare_words(column, a, b);
    if (words.level > LEVEL_SIMILAR && longer <= LONGEST_NAME &&
        spellings_jaro_winkler(&x, &y, SIMILAR_FROM) >= SIMILAR_FROM)
        return near_agreement(column, LEVEL_SIMILAR, a, b);
    return words;
}

/* A column whose cells differ, or are not both there. Values that are one edit apart begin or end with the
 * same two bytes, which rules out nearly all others at a glance. */
struct open_column {
    uint16_t number, beginning, end; /* of the later row's value */
};

static struct open_column glance_at(uint32_t column, struct cell cell)
{
    struct open_column open = {(uint16_t)column, 0, 0};
    memcpy(&open.beginning, cell.text, 2);
    memcpy(&open.end, cell.text + cell.length - 2, 2);
    return open;
}

static void note_swap(struct column from, struct column to, struct cell a, struct cell b,
                      struct agreement *agreement)
{
    if (!(a.length > SHORTEST_WITH_TYPO ? cells_one_edit_apart(a, b) : is_same_word(a, b)))
        return;
    struct agreement swap = agreement_of(LEVEL_SWAPPED, fminf(rarity_of(from, a), rarity_of(to, b)));
    if (agreement->level != LEVEL_SWAPPED || swap.rarity > agreement->rarity)
        *agreement = swap;
}

/* Looks for the earlier row's unexplained values among the later row's. */
static void find_swaps(const struct roster *roster, const uint8_t *kinds, const struct cell *earlier,
                       const struct cell *later, struct agreement *agreements)
{
    struct open_column open[RECORD_MOST_FIELDS];
    uint32_t count = 0;
    for (uint32_t column = 0; column < roster->column_count; column++)
        if (agreements[column].level >= LEVEL_DIFFERENT && later[column].length >= SHORTEST_SWAPPED)
            open[count++] = glance_at(column, later[column]);
    for (uint32_t from = 0; from < roster->column_count && count <= MOST_OPEN_COLUMNS; from++) {
        if (agreements[from].level < LEVEL_DIFFERENT || earlier[from].length < SHORTEST_SWAPPED ||
            kinds[from] == KIND_EXACT)
            continue;
        struct open_column own = glance_at(from, earlier[from]);
        for (const struct open_column *to = open; to < open + count; to++)
            if ((own.beginning == to->beginning || own.end == to->end) && to->number != from &&
                kinds[to->number] == kinds[from])
                note_swap((struct column){roster, from}, (struct column){roster, to->number}, earlier[from],
                          later[to->number], &agreements[from]);
    }
}

void compare_rows(const struct roster *roster, const uint8_t *kinds, uint32_t earlier, uint32_t later,
                  struct agreement *agreements)
{
    struct cell a[RECORD_MOST_FIELDS], b[RECORD_MOST_FIELDS];
    roster_row(roster, earlier, a);
    roster_row(roster, later, b);
    for (uint32_t column = 0; column < roster->column_count; column++)
        agreements[column] =
            compare_cells((struct column){roster, column}, kinds[column], a[column], b[column]);
    find_swaps(roster, kinds, a, b, agreements);
}
