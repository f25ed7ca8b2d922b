#include "matching/merge/name_parts.h"

#include "matching/facts/catalogue.h"

#define SEPARATORS " ,"
#define NO_PART SIZE_MAX

struct splitting {
    const struct normalizer *normalizer;
    const struct cell *cells; /* the name's, for each fact */
    const u32_array *parts;
    struct buffer *texts;
};

/* A word such as "Smith-Jones" folds to several, of which one is enough. */
static bool holds(struct cell cell, struct cell folded)
{
    bool does = cell.length && cells_equal(cell, folded);
    while (!does && folded.length)
        does = cell_has_word(cell, cell_take_word(&folded));
    return does;
}

static struct cell cell_of_part(const struct splitting *splitting, size_t part)
{
    const struct facts *facts = splitting->normalizer->facts;
    uint32_t fact = facts->destinations[splitting->parts->items[part]].own;
    return fact < facts_count(facts) ? splitting->cells[fact] : NO_CELL;
}

/* A given or a family name that the name has, and that has got no word yet. */
static bool is_wanting(const struct splitting *splitting, size_t part)
{
    return role_has(splitting->normalizer->profile->columns[splitting->parts->items[part]].role,
                    ROLE_NAMES) &&
           cell_of_part(splitting, part).length && !splitting->texts[part].size;
}

static size_t find_part(const struct splitting *splitting, struct cell folded)
{
    size_t found = NO_PART;
    for (size_t part = splitting->parts->count; part--;)
        if (holds(cell_of_part(splitting, part), folded) && (found == NO_PART || is_wanting(splitting, part)))
            found = part;
    return found;
}

static bool is_in_any_fact(const struct splitting *splitting, struct cell folded)
{
    for (uint32_t fact = 0; fact < facts_count(splitting->normalizer->facts); fact++)
        if (holds(splitting->cells[fact], folded))
            return true;
    return false;
}

/* A word that the matcher drops, as it does a particle, goes with the word after it. One whose own column is
 * lacking, as a middle name's may be, goes with the word before it. A title is left out. */
bool name_parts_split(struct normalizer *normalizer, uint32_t whole, const char *name, const u32_array *parts,
                      struct buffer *texts)
{
    struct splitting splitting = {normalizer, normalizer_read_value(normalizer, whole, name), parts, texts};
    struct buffer room = {0}, waiting = {0};
    size_t last = NO_PART;
    for (struct cell word = {name, 0};
         *(word.text += word.length + strspn(word.text + word.length, SEPARATORS));) {
        word.length = (uint32_t)strcspn(word.text, SEPARATORS);
        struct cell folded = cell_fold_to_latin(&room, word.text, word.length);
        size_t part = find_part(&splitting, folded);
        if (part == NO_PART && last == NO_PART && words_have(normalizer->inputs->words, WORDS_TITLES, folded))
            continue;
        cell_append(&waiting, word);
        if (part == NO_PART && (last == NO_PART || !is_in_any_fact(&splitting, folded)))
            continue;
        last = part == NO_PART ? last : part;
        cell_append(&texts[last], cell_of(&waiting));
        waiting.size = 0;
    }
    bool is_split = last != NO_PART;
    if (is_split && waiting.size)
        cell_append(&texts[last], cell_of(&waiting));
    for (size_t part = 0; part < parts->count; part++)
        is_split &= !is_wanting(&splitting, part);
    buffer_free(&room);
    buffer_free(&waiting);
    return is_split;
}
