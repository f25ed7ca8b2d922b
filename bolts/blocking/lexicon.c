#include "bolts/blocking/lexicon.h"

#include <endian.h>

#include "common/tuples/record.h"

#define IS_REPEATED 0x80000000u
#define EACH_BYTE 0x0101010101010101u
#define FEW_TERMS 64
#define LANES 16

void lexicon_free(struct lexicon *lexicon)
{
    tag_table_free(&lexicon->table);
    array_free(&lexicon->firsts);
    array_free(&lexicon->repeated);
    dictionary_free(&lexicon->long_terms);
    dictionary_free(&lexicon->unknown_long_terms);
    array_free(&lexicon->words);
    array_free(&lexicon->seen);
    array_free(&lexicon->unsorted);
    array_free(&lexicon->order);
}

void lexicon_begin_run(struct lexicon *lexicon)
{
    lexicon->words.count = 0;
    dictionary_clear(&lexicon->unknown_long_terms);
    tag_table_reserve(&lexicon->table, 1);
}

static inline uint32_t tag_of(uint64_t key)
{
    return (uint32_t)(key >> 32);
}

/* The first byte is the lowest. */
static inline uint64_t eight_bytes(const char *text)
{
    uint64_t bytes;
    memcpy(&bytes, text, sizeof bytes);
    return le64toh(bytes);
}

/* The lowest bit that is set is the top one of the first byte that ends a term: a space, or a lower one. */
static inline uint64_t term_ends(uint64_t bytes)
{
    return (bytes - EACH_BYTE * (' ' + 1)) & ~bytes & EACH_BYTE << 7;
}

/* A long term's number leaves the lowest byte 0, as no short term does. */
static uint64_t long_key(struct lexicon *lexicon, const char *text, size_t length, bool is_stored)
{
    uint64_t hash = hash_bytes(text, length);
    if (!lexicon->is_exact)
        return hash;
    uint64_t number = is_stored ? dictionary_add_hashed(&lexicon->long_terms, text, length, hash)
                                : dictionary_find_hashed(&lexicon->long_terms, text, length, hash);
    if (number == DICTIONARY_ABSENT)
        number += dictionary_add_hashed(&lexicon->unknown_long_terms, text, length, hash);
    return mix_u64((number + 1) << 8);
}

/* Returns the key of the term that starts at `text`, and sets its length. */
static inline uint64_t read_term(struct lexicon *lexicon, const char *text, bool is_stored, uint32_t *length)
{
    uint64_t bytes = eight_bytes(text), ends = term_ends(bytes);
    if ((ends != 0) | ((unsigned char)text[8] <= ' ')) {
        uint64_t mask = ((ends & -ends) >> 7) - 1;
        *length = (floor_log2(mask | 1) + 1) / 8;
        return mix_u64(bytes & mask);
    }
    *length = 8;
    while (!(ends = term_ends(eight_bytes(text + *length))))
        *length += 8;
    *length += (uint32_t)__builtin_ctzll(ends) / 8;
    return long_key(lexicon, text, *length, is_stored);
}

const char *lexicon_read_line(struct lexicon *lexicon, const char *line, bool is_stored)
{
    const char *end = rawmemchr(line, '\n');
    size_t most_words = min_size((size_t)(end - line), RECORD_MOST_TERMS);
    size_t mask = ((size_t)4 << floor_log2(most_words | 1)) - 1;
    struct word *words = array_reserve(&lexicon->words, most_words);
    /* A hash set of the line's words so far, each as its place + 1. */
    uint16_t *seen = memset(array_reserve(&lexicon->seen, mask + 1), 0, (mask + 1) * sizeof *seen);
    uint32_t count = 0, cell = 0;
    while (line < end) {
        uint32_t length;
        uint64_t key = read_term(lexicon, line, is_stored, &length);
        tag_table_prefetch(&lexicon->table, tag_of(key));
        size_t at = key & mask;
        while (seen[at] && words[seen[at] - 1].key != key)
            at = (at + 1) & mask;
        if (!seen[at]) {
            words[count++] = (struct word){key, line, length, cell, 0};
            seen[at] = (uint16_t)count;
        }
        line += length;
        cell += *line++ == TERMS_CELL_END;
    }
    lexicon->words.count += count;
    return end + 1;
}

void lexicon_prefetch_terms(struct lexicon *lexicon)
{
    const struct tag_table *table = &lexicon->table;
    uintptr_t repeated = (uintptr_t)lexicon->repeated.items, firsts = (uintptr_t)lexicon->firsts.items;
    for (struct word *word = lexicon->words.items, *end = word + lexicon->words.count; word < end; word++) {
        uint32_t value =
            tag_table_seek(table, tag_table_home(table, tag_of(word->key)), tag_of(word->key))->value;
        word->guess = value;
        uintptr_t address = value & IS_REPEATED
                                ? repeated + (value & ~IS_REPEATED) * sizeof(struct term)
                                : firsts + (value - (value > 0)) * sizeof(struct first_sighting);
        prefetch((const void *)address); /* NOLINT(performance-no-int-to-ptr): the arrays may be NULL */
    }
}

static inline uint32_t check_of(const struct lexicon *lexicon, uint32_t value)
{
    return value & IS_REPEATED ? lexicon->repeated.items[value & ~IS_REPEATED].check
                               : lexicon->firsts.items[value - 1].check;
}

static inline void take_repeated(struct lexicon *lexicon, uint32_t value, uint32_t record,
                                 struct record_term *found)
{
    found->entry = value & ~IS_REPEATED;
    struct term *term = lexicon_term(lexicon, found);
    found->id = term->id;
    found->count = term->count;
    if (record == NO_RECORD)
        return;
    if (term->count < TERM_HEAD)
        term->head[term->count] = record;
    term->count++;
}

/* For a word whose guess was not its struct term: it is rare, or an earlier record of the run has changed it.
 */
static void seek_and_take(struct lexicon *lexicon, uint64_t key, uint32_t record, uint32_t *next_id,
                          struct record_term *found)
{
    struct tag_table *table = &lexicon->table;
    uint32_t tag = tag_of(key), check = (uint32_t)key;
    struct tag_slot *slot = tag_table_seek(table, tag_table_home(table, tag), tag);
    while (slot->value && check_of(lexicon, slot->value) != check)
        slot = tag_table_seek(table, tag_table_after(table, slot), tag);
    if (slot->value & IS_REPEATED) {
        take_repeated(lexicon, slot->value, record, found);
    } else if (slot->value) {
        found->id = slot->value - 1;
        found->count = 1;
        found->entry = lexicon->firsts.items[found->id].record;
        if (record == NO_RECORD)
            return;
        slot->value = IS_REPEATED | (uint32_t)lexicon->repeated.count;
        array_push(&lexicon->repeated, {check, found->id, 2, {found->entry, record}, 0});
    } else {
        found->id = (*next_id)++;
        if (record == NO_RECORD)
            return;
        tag_table_fill(table, slot, tag, found->id + 1);
        array_push(&lexicon->firsts, {check, record});
    }
}

/* Rarest first, and then by hash. New terms keep their order, since the place comes last. The count is cut to
 * the first bits of its floating-point form, so that all three fit in 31 bits. */
static inline int32_t rarity_order(const struct record_term *term, uint32_t place, uint32_t place_bits)
{
    float count = (float)term->count + 2;
    uint32_t bits, hash = term->count ? term->hash >> 16 : 0;
    memcpy(&bits, &count, sizeof bits);
    return (int32_t)((bits << 3 & 0x7fff0000) | hash >> place_bits << place_bits | place);
}

/* Counts how many terms come before each. That has no branch to mispredict, and compiles to vector code. */
static void sort_few(const struct record_term *unsorted, uint32_t count, struct record_term *sorted)
{
    int32_t order[FEW_TERMS] = {0};
    for (uint32_t i = 0; i < count; i++)
        order[i] = rarity_order(&unsorted[i], i, floor_log2(FEW_TERMS));
    for (uint32_t first = 0; first < count; first += LANES) {
        typedef int32_t four __attribute__((vector_size(16)));
        four own[LANES / 4], places[LANES / 4] = {0};
        memcpy(own, order + first, sizeof own);
        for (uint32_t other = 0; other < count; other++)
            for (size_t i = 0; i < LANES / 4; i++)
                places[i] -= own[i] > order[other]; /* true is -1 */
        for (uint32_t i = 0; i < min_u32(LANES, count - first); i++)
            sorted[places[i / 4][i % 4]] = unsorted[first + i];
    }
}

static void sort_many(struct lexicon *lexicon, const struct record_term *unsorted, uint32_t count,
                      struct record_term *sorted)
{
    uint64_t *order = array_reserve(&lexicon->order, count);
    for (uint32_t i = 0; i < count; i++)
        order[i] = (uint64_t)rarity_order(&unsorted[i], 0, 0) << 32 | i;
    sort_u64(order, count);
    for (uint32_t i = 0; i < count; i++)
        sorted[i] = unsorted[(uint32_t)order[i]];
}

void lexicon_resolve(struct lexicon *lexicon, size_t first_word, uint32_t count, uint32_t record,
                     struct record_term *terms)
{
    struct record_term *unsorted = array_reserve(&lexicon->unsorted, count);
    uint32_t next_id = (uint32_t)lexicon->firsts.count;
    tag_table_reserve(&lexicon->table, record == NO_RECORD ? 0 : count);
    for (uint32_t i = 0; i < count; i++) {
        const struct word *word = &lexicon->words.items[first_word + i];
        unsorted[i] = (struct record_term){
            .hash = (uint32_t)word->key, .cell = word->cell, .word = (uint32_t)first_word + i};
        if (word->guess & IS_REPEATED && check_of(lexicon, word->guess) == (uint32_t)word->key)
            take_repeated(lexicon, word->guess, record, &unsorted[i]);
        else
            seek_and_take(lexicon, word->key, record, &next_id, &unsorted[i]);
    }
    if (count <= FEW_TERMS)
        sort_few(unsorted, count, terms);
    else
        sort_many(lexicon, unsorted, count, terms);
}
