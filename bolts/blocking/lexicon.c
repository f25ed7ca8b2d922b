#include "bolts/blocking/lexicon.h"

#include "common/base/prefetch.h"

#define FEW_TERMS 48
#define ORDER_SPARE_BITS 6 /* of a hash, which give way to the term's place while few terms are sorted */

void lexicon_free(struct lexicon *lexicon)
{
    dictionary_free(&lexicon->dictionary);
    dictionary_free(&lexicon->unknown);
    array_free(&lexicon->entries);
    array_free(&lexicon->repeated);
    array_free(&lexicon->words);
}

/* Finding a known term takes three cache misses, each waiting on the last: its slot, its entry and its text.
 * Taken for all the words at once, a step at a time, they overlap. */
static void fetch_known_terms(struct lexicon *lexicon)
{
    const struct text_pool *texts = &lexicon->dictionary.entries;
    struct word *words = lexicon->words.items;
    for (size_t i = 0; i < lexicon->words.count; i++) {
        words[i].guess = dictionary_guess(&lexicon->dictionary, words[i].hash);
        if (words[i].guess == DICTIONARY_ABSENT)
            continue;
        prefetch(&lexicon->entries.items[words[i].guess]);
        offsets_prefetch(&texts->ends, words[i].guess);
    }
    for (size_t i = 0; i < lexicon->words.count; i++) {
        if (words[i].guess == DICTIONARY_ABSENT)
            continue;
        prefetch(text_pool_get(texts, words[i].guess));
        if (lexicon->entries.items[words[i].guess] & ENTRY_REPEATED)
            prefetch(lexicon_term(lexicon, lexicon->entries.items[words[i].guess]));
    }
}

/* A word with no text closes each record. */
const char *lexicon_prepare(struct lexicon *lexicon, const char *lines, uint32_t record_count)
{
    lexicon->words.count = lexicon->next_word = 0;
    for (uint32_t record = 0; record < record_count; record++, lines++) {
        while (*lines != '\n') {
            size_t length = (size_t)((const char *)rawmemchr(lines, ' ') - lines);
            uint64_t hash = hash_bytes(lines, length);
            dictionary_prefetch(&lexicon->dictionary, hash);
            array_push(&lexicon->words, {.text = lines, .length = length, .hash = hash});
            lines += length + 1;
        }
        array_push(&lexicon->words, {0});
    }
    fetch_known_terms(lexicon);
    return lines;
}

static const struct word *next_word(struct lexicon *lexicon)
{
    const struct word *word = &lexicon->words.items[lexicon->next_word++];
    return word->text ? word : NULL;
}

static uint64_t rarity_order(const struct record_term *term)
{
    return (uint64_t)term->count << 32 | term->hash;
}

static int compare_rarity(const void *a, const void *b)
{
    return (rarity_order(a) > rarity_order(b)) - (rarity_order(a) < rarity_order(b));
}

static void sort_rarest_first(struct record_term *terms, size_t count)
{
    if (count > FEW_TERMS) {
        qsort(terms, count, sizeof *terms, compare_rarity);
        return;
    }
    /* Sorts by counting how many terms come before each, which has no branch to mispredict. Ties keep their
     * order. */
    struct record_term unsorted[FEW_TERMS];
    uint64_t order[FEW_TERMS];
    for (size_t i = 0; i < count; i++) {
        unsorted[i] = terms[i];
        order[i] = rarity_order(&terms[i]) >> ORDER_SPARE_BITS << ORDER_SPARE_BITS | i;
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t j = 0; j < count; j++)
            place += order[j] < order[i];
        terms[place] = unsorted[i];
    }
}

/* Sorts a record's terms, from `first` on, and drops the repeats. Sorting has put those side by side, with
 * nothing between them but terms of the same hash. */
static void settle_terms(record_term_array *terms, size_t first)
{
    struct record_term *items = terms->items;
    sort_rarest_first(items + first, terms->count - first);
    size_t kept = first;
    for (size_t i = first; i < terms->count; i++) {
        bool is_repeat = false;
        for (size_t at = kept;
             at > first && items[at - 1].hash >> ORDER_SPARE_BITS == items[i].hash >> ORDER_SPARE_BITS; at--)
            is_repeat |= items[at - 1].id == items[i].id;
        items[kept] = items[i];
        kept += !is_repeat;
    }
    terms->count = kept;
}

static void take_term(const struct lexicon *lexicon, uint32_t id, uint64_t hash, record_term_array *terms)
{
    uint32_t entry = id < lexicon->entries.count ? lexicon->entries.items[id] : ENTRY_NEW;
    uint32_t count = entry & ENTRY_REPEATED ? lexicon_term(lexicon, entry)->count : entry != ENTRY_NEW;
    array_push(terms, {id, (uint32_t)hash, count, entry});
}

static void count_record(struct lexicon *lexicon, struct record_term term, uint32_t record)
{
    if (!term.count) {
        lexicon->entries.items[term.id] = record;
    } else if (term.count == 1) {
        lexicon->entries.items[term.id] = ENTRY_REPEATED | (uint32_t)lexicon->repeated.count;
        array_push(&lexicon->repeated, {2, {term.entry, record}, 0});
    } else {
        struct term *repeated = lexicon_term(lexicon, term.entry);
        if (repeated->count < TERM_HEAD)
            repeated->head[repeated->count] = record;
        repeated->count++;
    }
}

void lexicon_add_record(struct lexicon *lexicon, uint32_t record, record_term_array *terms,
                        struct buffer *new_text)
{
    size_t first = terms->count;
    for (const struct word *word; (word = next_word(lexicon));) {
        uint32_t id = dictionary_add_hashed(&lexicon->dictionary, word->text, word->length, word->hash);
        if (id == lexicon->entries.count) {
            array_push(&lexicon->entries, ENTRY_NEW);
            buffer_append(new_text, word->text, word->length);
            buffer_append_byte(new_text, '\0');
        }
        take_term(lexicon, id, word->hash, terms);
    }
    settle_terms(terms, first);
    for (size_t i = first; i < terms->count; i++)
        count_record(lexicon, terms->items[i], record);
}

void lexicon_look_up_record(struct lexicon *lexicon, record_term_array *terms)
{
    size_t first = terms->count;
    dictionary_clear(&lexicon->unknown);
    for (const struct word *word; (word = next_word(lexicon));) {
        uint32_t id = dictionary_find_hashed(&lexicon->dictionary, word->text, word->length, word->hash);
        if (id == DICTIONARY_ABSENT)
            id = (uint32_t)lexicon->entries.count +
                 dictionary_add_hashed(&lexicon->unknown, word->text, word->length, word->hash);
        take_term(lexicon, id, word->hash, terms);
    }
    settle_terms(terms, first);
}

void lexicon_skip_record(struct lexicon *lexicon)
{
    while (next_word(lexicon))
        ;
}
