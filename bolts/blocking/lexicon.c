#include "bolts/blocking/lexicon.h"

#define FEW_TERMS 48

void lexicon_free(struct lexicon *lexicon)
{
    dictionary_free(&lexicon->dictionary);
    dictionary_free(&lexicon->unknown);
    array_free(&lexicon->terms);
    array_free(&lexicon->words);
}

/* Finding a known term takes three cache misses, each waiting on the last: its slot, its entry and its text.
 * Taken for all the words at once, a step at a time, they overlap. */
static void fetch_known_terms(struct lexicon *lexicon)
{
    const struct text_pool *entries = &lexicon->dictionary.entries;
    struct word *words = lexicon->words.items;
    for (size_t i = 0; i < lexicon->words.count; i++) {
        words[i].guess = dictionary_guess(&lexicon->dictionary, words[i].hash);
        if (words[i].guess == DICTIONARY_ABSENT)
            continue;
        __builtin_prefetch(&lexicon->terms.items[words[i].guess]);
        __builtin_prefetch(&entries->ends.items[words[i].guess]);
    }
    for (size_t i = 0; i < lexicon->words.count; i++)
        if (words[i].guess != DICTIONARY_ABSENT)
            __builtin_prefetch(text_pool_get(entries, words[i].guess));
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
        order[i] = rarity_order(&terms[i]) >> 6 << 6 | i;
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t j = 0; j < count; j++)
            place += order[j] < order[i];
        terms[place] = unsorted[i];
    }
}

/* False if this record has had the term already. */
static bool take_term(struct lexicon *lexicon, uint32_t id, record_term_array *terms)
{
    struct term *term = &lexicon->terms.items[id];
    if (term->last_reading == lexicon->readings)
        return false;
    term->last_reading = lexicon->readings;
    array_push(terms, {id, term->hash, term->count});
    return true;
}

void lexicon_add_record(struct lexicon *lexicon, uint32_t record, record_term_array *terms,
                        struct buffer *new_text)
{
    size_t first = terms->count;
    lexicon->readings++;
    for (const struct word *word; (word = next_word(lexicon));) {
        uint32_t id = dictionary_add_hashed(&lexicon->dictionary, word->text, word->length, word->hash);
        if (id == lexicon->terms.count) {
            array_push(&lexicon->terms, {.hash = (uint32_t)word->hash});
            buffer_append(new_text, word->text, word->length);
            buffer_append_byte(new_text, '\0');
        }
        if (!take_term(lexicon, id, terms))
            continue;
        struct term *term = &lexicon->terms.items[id];
        if (term->count < TERM_HEAD)
            term->head[term->count] = record;
        term->count++;
    }
    if (terms->count > first)
        sort_rarest_first(terms->items + first, terms->count - first);
}

void lexicon_look_up_record(struct lexicon *lexicon, record_term_array *terms)
{
    struct dictionary *unknown = &lexicon->unknown;
    size_t first = terms->count;
    lexicon->readings++;
    dictionary_clear(unknown);
    for (const struct word *word; (word = next_word(lexicon));) {
        uint32_t id = dictionary_find_hashed(&lexicon->dictionary, word->text, word->length, word->hash);
        uint32_t next_unknown = dictionary_count(unknown);
        if (id != DICTIONARY_ABSENT)
            take_term(lexicon, id, terms);
        else if (dictionary_add_hashed(unknown, word->text, word->length, word->hash) == next_unknown)
            array_push(terms, {(uint32_t)lexicon->terms.count + next_unknown, (uint32_t)word->hash, 0});
    }
    if (terms->count > first)
        sort_rarest_first(terms->items + first, terms->count - first);
}

void lexicon_skip_record(struct lexicon *lexicon)
{
    while (next_word(lexicon))
        ;
}
