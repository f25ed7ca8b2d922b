#include "matching/compare/models.h"

#include "matching/compare/spelling.h"

#define SHORTEST_MODEL 5
#define FEW_HOLDERS 6 /* a long number that more records have is a size or a standard, not a model */
#define MOST_LACKING 8

/* Words of one record that the other does not have. */
struct lacking {
    struct cell words[MOST_LACKING];
    uint32_t count;
};

/* How one record's numbers fare in the other. */
struct numbers_found {
    float model_bits, other_bits; /* of the rarest that is shared: among the models, and among the rest */
    bool is_exact, lacks_a_model;
    struct lacking lacking;
};

static void note_lacking(struct lacking *lacking, struct cell word)
{
    if (lacking->count < MOST_LACKING)
        lacking->words[lacking->count++] = word;
}

static struct numbers_found find_numbers(struct field field, struct cell numbers, struct cell others,
                                         struct cell text)
{
    struct numbers_found found = {0};
    char letters[LONG_CELL_MOST_BYTES];
    uint32_t letter_count = numbers.length ? cell_join_letters(text, letters) : 0;
    while (numbers.length) {
        struct cell number = cell_take_word(&numbers);
        bool is_long = number.length >= SHORTEST_MODEL, is_listed = cell_has_word(others, number);
        bool is_model = is_long && records_holders(field.records, field.fact, number) <=
                                       FEW_HOLDERS + records_population(field.records) / 2000;
        if (!is_listed && !cell_has_word(text, number) &&
            !(is_long && memmem(letters, letter_count, number.text, number.length))) {
            note_lacking(&found.lacking, number);
            found.lacks_a_model |= is_model && cell_count_digits(number) < number.length;
            continue;
        }
        float *bits = is_model ? &found.model_bits : &found.other_bits;
        *bits = fmaxf(*bits, fminf(rarity_of(field, number), BITS_PER_LETTER * (float)number.length));
        found.is_exact |= is_model && is_listed;
    }
    return found;
}

/* "s88" and "s89", "16gb" and "32gb", or two years. */
static bool are_counterparts(struct field field, struct cell a, struct cell b)
{
    (void)field;
    if (cell_count_digits(a) == a.length || cell_count_digits(b) == b.length)
        return a.length == b.length && a.length > 2 && cells_one_edit_apart(a, b);
    return cells_one_edit_apart(a, b) || cells_differ_only_in_digits(a, b);
}

static bool are_contrasts(struct field field, struct cell a, struct cell b)
{
    return words_share_a_line(field.words, WORDS_CONTRASTS, a, b);
}

static bool any_two(struct field field, const struct lacking *a, const struct lacking *b,
                    bool test(struct field, struct cell, struct cell))
{
    for (uint32_t i = 0; i < a->count; i++)
        for (uint32_t j = 0; j < b->count; j++)
            if (test(field, a->words[i], b->words[j]))
                return true;
    return false;
}

static struct lacking find_contrasts(struct field field, struct cell name, struct cell other)
{
    struct lacking lacking = {0};
    while (name.length) {
        struct cell word = cell_take_word(&name);
        if (words_have(field.words, WORDS_CONTRASTS, word) && !cell_has_word(other, word))
            note_lacking(&lacking, word);
    }
    return lacking;
}

static bool have_contrasting_names(struct field field, const struct cell *a, const struct cell *b)
{
    uint32_t name = facts_find(field.records->facts, FACT_NAME);
    if (name == NO_FACT)
        return false;
    struct lacking x = find_contrasts(field, a[name], b[name]),
                   y = find_contrasts(field, x.count ? b[name] : NO_CELL, a[name]);
    return any_two(field, &x, &y, are_contrasts);
}

struct agreement compare_models(struct field field, const struct cell *a, const struct cell *b)
{
    uint32_t text = facts_find_main_text(field.records->facts);
    struct numbers_found x =
        find_numbers(field, a[field.fact], b[field.fact], text == NO_FACT ? NO_CELL : b[text]);
    struct numbers_found y =
        find_numbers(field, b[field.fact], a[field.fact], text == NO_FACT ? NO_CELL : a[text]);
    float model_bits = fmaxf(x.model_bits, y.model_bits), other_bits = fmaxf(x.other_bits, y.other_bits);
    /* Two sizes, where that is the only number in which they differ. */
    bool differ_in_one =
        x.lacking.count == 1 && y.lacking.count == 1 && x.lacking.words->length == y.lacking.words->length;
    bool are_siblings = differ_in_one || any_two(field, &x.lacking, &y.lacking, are_counterparts) ||
                        have_contrasting_names(field, a, b);
    if (model_bits > 0)
        return agreement_of(are_siblings ? LEVEL_SOME_WORDS
                            : x.is_exact ? LEVEL_EQUAL
                                         : LEVEL_CONTAINED,
                            model_bits);
    if (are_siblings || (x.lacks_a_model && y.lacks_a_model))
        return agreement_of(LEVEL_DIFFERENT, 0);
    if (x.lacking.count && y.lacking.count)
        return agreement_of(other_bits > 0 ? LEVEL_SOME_WORDS : LEVEL_FEW_WORDS, other_bits);
    if (other_bits == 0)
        return agreement_of(LEVEL_MISSING, 0);
    return agreement_of(x.lacking.count || y.lacking.count ? LEVEL_MOST_WORDS : LEVEL_NEARLY_ALL_WORDS,
                        other_bits);
}
